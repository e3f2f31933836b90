<#
.SYNOPSIS
Writes the logons, disconnects, reconnects and logoffs of Windows desktops as CSV for `rouse import` and `rouse replay`.

.DESCRIPTION
Reads events 21, 23, 24 and 25 of the Local Session Manager. Fields come from each event's XML and times are written in
UTC, so the file is the same in every language and zone. A computer that cannot be read gets a warning, the others are
still written, and the script then exits with 1.

.EXAMPLE
.\Export-RouseLogons.ps1 -ComputerName (Get-Content desktops.txt) -Days 90 -Path logons.csv
#>
[CmdletBinding()]
param(
    [string[]] $ComputerName = [Environment]::MachineName,
    [ValidateRange(1, 3650)] [int] $Days = 365,
    [string] $Path = 'logons.csv'
)

$ErrorActionPreference = 'Stop'
$filter = @{
    LogName   = 'Microsoft-Windows-TerminalServices-LocalSessionManager/Operational'
    Id        = 21, 23, 24, 25
    StartTime = (Get-Date).AddDays(-$Days)
}

# An apostrophe keeps a spreadsheet from running a name as a formula. Rouse takes it off again.
function Protect-Cell([string] $Text) { $Text -replace "(^|[;\t])(?=\s*[-=+@'])", "`$1'" }

$unread = @()
$rows = @(foreach ($computer in $ComputerName) {
    try {
        $records = Get-WinEvent -ComputerName $computer -FilterHashtable $filter
    } catch {
        if ($_.FullyQualifiedErrorId -notlike 'NoMatchingEventsFound*') {
            Write-Warning "${computer}: $($_.Exception.Message)"
            $unread += $computer
        }
        continue
    }
    foreach ($record in $records) {
        $data = ([xml] $record.ToXml()).Event.UserData.EventXML
        [pscustomobject] @{
            TimeCreated = $record.TimeCreated.ToUniversalTime().ToString('s') + 'Z'
            EventId     = $record.Id
            User        = Protect-Cell $data.User
            SessionId   = $data.SessionID
            Computer    = $computer
        }
    }
})

$rows | Export-Csv -LiteralPath $Path -NoTypeInformation -Encoding UTF8
Write-Output "Wrote $($rows.Count) events to $Path."
if ($unread) { exit 1 }
