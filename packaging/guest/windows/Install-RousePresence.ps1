<#
.SYNOPSIS
Installs Rouse's presence hook as a scheduled task. It can run at each boot, as a Group Policy startup script.
.PARAMETER Url
The host's API, such as https://vdi-host-1.corp.example:9747. This computer must trust its certificate.
.PARAMETER TokenPath
A file with the output of "rouse token --desktop NAME", or a folder that holds one named COMPUTERNAME.token.
.PARAMETER Uninstall
Removes the task and its files.
#>
[CmdletBinding(DefaultParameterSetName = 'Install')]
param(
    [Parameter(Mandatory, ParameterSetName = 'Install')] [ValidatePattern('^https://')] [string] $Url,
    [Parameter(Mandatory, ParameterSetName = 'Install')] [string] $TokenPath,
    [Parameter(Mandatory, ParameterSetName = 'Uninstall')] [switch] $Uninstall
)
$ErrorActionPreference = 'Stop'
$task = 'Rouse presence'
# Unlike in ProgramData, no user can have made this folder first, with a script of their own in it.
$folder = Join-Path $env:ProgramFiles 'Rouse'

if (-not $Uninstall) {
    if (Test-Path -LiteralPath $TokenPath -PathType Container) { $TokenPath = Join-Path $TokenPath "$env:COMPUTERNAME.token" }
    $token = "$(Get-Content -Raw -LiteralPath $TokenPath)".Trim()
    if ($token -notmatch '^\S{16,}$') { throw "$TokenPath does not hold a token" }
}
if (Get-ScheduledTask -TaskName $task -ErrorAction SilentlyContinue) {
    Stop-ScheduledTask -TaskName $task
    Unregister-ScheduledTask -TaskName $task -Confirm:$false
}
if ($Uninstall) {
    if (Test-Path -LiteralPath $folder) { Remove-Item -LiteralPath $folder -Recurse }
    return
}

New-Item -ItemType Directory -Force $folder | Out-Null
# Only SYSTEM and the administrators may read the token.
icacls $folder /inheritance:r /grant:r '*S-1-5-18:(OI)(CI)F' '*S-1-5-32-544:(OI)(CI)F' | Out-Null
if ($LASTEXITCODE -ne 0) { throw "$folder could not be made private" }
$script = Join-Path $folder 'Send-RousePresence.ps1'
Copy-Item -LiteralPath (Join-Path $PSScriptRoot 'Send-RousePresence.ps1') $script -Force
ConvertTo-Json @{ url = $Url; token = $token } | Set-Content -LiteralPath (Join-Path $folder 'settings.json')

$action = New-ScheduledTaskAction -Execute "$env:SystemRoot\System32\WindowsPowerShell\v1.0\powershell.exe" `
    -Argument "-NoProfile -NonInteractive -ExecutionPolicy Bypass -File `"$script`""
# The second trigger starts it again if it has died.
$triggers = (New-ScheduledTaskTrigger -AtStartup),
    (New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 1))
$options = New-ScheduledTaskSettingsSet -MultipleInstances IgnoreNew -ExecutionTimeLimit ([timespan]::Zero) `
    -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable -Priority 5
Register-ScheduledTask -TaskName $task -User 'S-1-5-18' -Action $action -Trigger $triggers -Settings $options | Out-Null
Start-ScheduledTask -TaskName $task
