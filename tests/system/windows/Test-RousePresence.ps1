# Runs the Windows hook's logic against the real daemon, with a stand-in for the session list that only Windows has:
#   pwsh tests/system/windows/Test-RousePresence.ps1 build/rouse
param([Parameter(Mandatory)] [string] $Rouse)

$hooks = "$PSScriptRoot/../../../packaging/guest/windows"
. "$hooks/Send-RousePresence.ps1"
$faults = $null
[Management.Automation.Language.Parser]::ParseFile("$hooks/Install-RousePresence.ps1", [ref] $null, [ref] $faults) | Out-Null
if ($faults) { throw "the installer does not parse: $faults" }
if ((Get-RouseReport) -notmatch '"unknown"') { throw 'with no session list it must say unknown' }

function New-Session([string] $User, [int] $State) { [RouseSession] @{ User = $User; State = $State } }
$services, $logonScreen = (New-Session '' 4), (New-Session '' 1)
$steps = [Collections.Queue] @(
    @{ Sessions = $services, $logonScreen; Heard = 'logged-off ' }
    @{ Sessions = $services, (New-Session 'Zoë' 0); Heard = 'connected Zoë' }
    @{ Sessions = $services, $logonScreen, (New-Session 'Zoë' 4); Heard = 'disconnected Zoë' }
    @{ Sessions = $services, (New-Session 'b' 4), (New-Session 'a' 0); Heard = 'connected a,b' }
    @{ Sessions = $services, (New-Session 'b' 4), (New-Session 'a' 7); Heard = 'unknown a,b' }
    @{ Sessions = $services, (New-Session 'b' 4), (New-Session 'svc' 0); Heard = 'disconnected b' }
    @{ Sessions = $services, (New-Session 'b' 7), (New-Session 'svc' 0); Heard = 'connected b' }
    @{ Sessions = @(); Heard = 'unknown ' })
function Get-RouseSession { $steps.Peek().Sessions }
function Wait-RouseChange {
    $source = (& $Rouse why test --json --config $config | ConvertFrom-Json).sources | Where-Object source -eq guest
    $heard = "$($source.presence) $($source.users -join ',')"
    if ($heard -cne $steps.Dequeue().Heard) { throw "the daemon heard: $heard" }
    if ($steps.Count -eq 0) { break }
}

$folder = New-Item -ItemType Directory (Join-Path ([IO.Path]::GetTempPath()) (New-Guid))
$config = "$folder/rouse.yaml"
Set-Content $config '{state_dir: state, desktops: [test], hypervisor: {uri: "test:///default"}, http: {listen: "127.0.0.1:0"},
    presence: {ignore_users: [svc]}}'
$daemon = Start-Process $Rouse 'run', '--config', $config -RedirectStandardError "$folder/log" -PassThru
try {
    while ("$(Get-Content -Raw "$folder/log")" -notmatch 'listening on (\S+)\.') {
        if ($daemon.HasExited) { throw 'the daemon did not start' }
        Start-Sleep -Milliseconds 100
    }
    $settings = @{ url = $Matches[1]; token = & $Rouse token --desktop test --config $config }
    if ((Send-RouseReport @{ url = $settings.url; token = 'wrong' } '{}') -notmatch '401') { throw 'a refusal went unseen' }
    Watch-RousePresence $settings "$folder/status.txt"
    Write-Output 'Passed.'
} finally {
    Stop-Process $daemon
    Remove-Item -Recurse $folder
}
