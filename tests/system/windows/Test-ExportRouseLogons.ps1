# Runs the export script against a stand-in for Get-WinEvent, which only Windows has, and imports what it wrote:
#   pwsh tests/system/windows/Test-ExportRouseLogons.ps1 build/rouse
param([Parameter(Mandatory)] [string] $Rouse)

$ErrorActionPreference = 'Stop'
[cultureinfo]::CurrentCulture = 'fi-FI'  # writes times as 8.00.00

function New-Record([int] $Id, [string] $Time, [string] $User) {
    $xml = '<Event xmlns="http://schemas.microsoft.com/win/2004/08/events/event"><UserData><EventXML xmlns="Event_NS">' +
        "<User>$User</User><SessionID>2</SessionID></EventXML></UserData></Event>"
    [pscustomobject] @{ Id = $Id; TimeCreated = [datetime] $Time; Xml = $xml } |
        Add-Member ScriptMethod ToXml { $this.Xml } -PassThru
}

function Get-WinEvent([string] $ComputerName, [hashtable] $FilterHashtable) {
    if ($ComputerName -eq 'off') { throw 'The RPC server is unavailable' }
    if ($ComputerName -eq 'unused') { Write-Error 'No events' -ErrorId NoMatchingEventsFound -ErrorAction Stop }
    New-Record 23 '2025-02-25T18:30:00+01:00' 'CORP\Zoë'
    New-Record 21 '2025-02-25T09:01:02+01:00' 'CORP\Zoë'
    New-Record 21 '2025-02-25T18:30:00+01:00' '=1+1'
}

$folder = New-Item -ItemType Directory (Join-Path ([IO.Path]::GetTempPath()) (New-Guid))
try {
    & "$PSScriptRoot/../../../packaging/export/Export-RouseLogons.ps1" -ComputerName off, vdi-01.corp.example, unused -Path "$folder/logons.csv"
    if ($LASTEXITCODE -ne 1) { throw 'a computer that could not be read must fail the script' }
    if ((Get-Content -Raw "$folder/logons.csv").Contains('"=')) { throw 'a cell is a formula' }
    & $Rouse import "$folder/logons.csv" --state $folder
    $expected = 'desktop,user,logon,logoff', 'vdi-01,zoë,2025-02-25T08:01:02Z,2025-02-25T17:30:00Z',
        "vdi-01,'=1+1,2025-02-25T17:30:00Z,2025-02-25T17:30:00Z"
    if (Compare-Object $expected (& $Rouse export --state $folder)) { throw 'the sessions differ' }
    Write-Output 'Passed.'
} finally {
    Remove-Item -Recurse $folder
}
