<#
.SYNOPSIS
Tells Rouse whether anyone is connected to this desktop.
.DESCRIPTION
Runs until it is stopped, as the scheduled task that Install-RousePresence.ps1 makes. It pushes at each change of a
session, when the clock is stepped after a restore, and every 30 seconds. Its settings lie beside it.
#>
$ErrorActionPreference = 'Stop'

Add-Type -TypeDefinition @'
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Runtime.InteropServices;

public class RouseSession {
    public string User;
    public int State;  // WTS_CONNECTSTATE_CLASS

    [StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode)]
    struct Info {  // WTS_SESSION_INFO_1W
        public int ExecEnvId, State, SessionId;
        public string SessionName, HostName, UserName, DomainName, FarmName;
    }

    [DllImport("wtsapi32.dll", SetLastError = true)]
    static extern bool WTSEnumerateSessionsExW(IntPtr server, ref int level, int filter, out IntPtr list, out int count);
    [DllImport("wtsapi32.dll")]
    static extern bool WTSFreeMemoryExW(int kind, IntPtr list, int count);

    public static List<RouseSession> All() {
        const int sessionInfoLevel1 = 2;
        int level = 1, count;
        IntPtr list;
        if (!WTSEnumerateSessionsExW(IntPtr.Zero, ref level, 0, out list, out count)) throw new Win32Exception();
        try {
            var sessions = new List<RouseSession>();
            for (int index = 0; index < count; index++) {
                var info = (Info) Marshal.PtrToStructure(list + index * Marshal.SizeOf(typeof(Info)), typeof(Info));
                sessions.Add(new RouseSession { User = info.UserName, State = info.State });
            }
            return sessions;
        } finally {
            WTSFreeMemoryExW(sessionInfoLevel1, list, count);
        }
    }
}
'@

function Get-RouseSession { [RouseSession]::All() }

function Get-RouseUser($Sessions) { $Sessions | ForEach-Object { $_.User } | Sort-Object -Unique }

function Get-RouseReport {
    try {
        $all = @(Get-RouseSession)
    } catch {
        $all = @()
    }
    $sessions = @($all | Where-Object { $_.User })
    # States 0 to 3 are active, connected, connecting and shadowing; 4 is disconnected. Session 0 always exists.
    $presence = if ($sessions | Where-Object { $_.State -le 3 }) { 'connected' }
        elseif (-not $all -or ($sessions | Where-Object { $_.State -ne 4 })) { 'unknown' }
        elseif ($sessions) { 'disconnected' }
        else { 'logged-off' }
    $report = [ordered] @{ presence = $presence; users = [string[]] @(Get-RouseUser $sessions); lease = '3m' }
    if ($presence -eq 'connected') {
        # One who may be connected is among them, or an ignored account's session would hide that.
        $report['connected_users'] = [string[]] @(Get-RouseUser @($sessions | Where-Object { $_.State -ne 4 }))
    }
    ConvertTo-Json -Compress $report
}

# Gives the trouble, or nothing. The host is called directly, so the token goes nowhere else.
function Send-RouseReport($Settings, [string] $Report) {
    try {
        $request = [Net.WebRequest]::Create("$($Settings.url.TrimEnd('/'))/api/v1/desktops/self/presence")
        $request.Method = 'POST'
        $request.ContentType = 'application/json'
        $request.Headers['Authorization'] = "Bearer $($Settings.token)"
        $request.Proxy = $null
        $request.AllowAutoRedirect = $false
        $request.KeepAlive = $false
        $request.ServicePoint.Expect100Continue = $false
        $request.Timeout = 5000
        $bytes = [Text.Encoding]::UTF8.GetBytes($Report)
        $stream = $request.GetRequestStream()
        $stream.Write($bytes, 0, $bytes.Length)
        $stream.Close()
        $reply = $request.GetResponse()
        if ([int] $reply.StatusCode -ne 200) { "HTTP status $([int] $reply.StatusCode)" }
        $reply.Close()
    } catch {
        $_.Exception.GetBaseException().Message
    }
}

# Waits for a logon, logoff, connect or disconnect, or else two seconds, so that a missed event costs no more than that.
function Wait-RouseChange {
    Wait-Event -SourceIdentifier RouseSession -Timeout 2 | Remove-Event
}

function Watch-RousePresence($Settings, [string] $StatusFile) {
    $uptime = [Diagnostics.Stopwatch]::StartNew()
    $sent, $lastTrouble, $due, $origin = '', 'none yet', 0, [datetime]::UtcNow
    while ($true) {
        $report = Get-RouseReport
        $previousOrigin, $origin = $origin, ([datetime]::UtcNow - $uptime.Elapsed)
        $stepped = [math]::Abs(($origin - $previousOrigin).TotalSeconds) -gt 2
        if ($report -cne $sent -or $stepped -or $uptime.Elapsed.TotalSeconds -ge $due) {
            $trouble = [string] (Send-RouseReport $Settings $report)
            $sent, $due = $report, ($uptime.Elapsed.TotalSeconds + $(if ($trouble) { 2 } else { 30 }))
            if ($trouble -ne $lastTrouble) {
                $status = if ($trouble) { "The push failed: $trouble" } else { 'Pushes work.' }
                Set-Content -LiteralPath $StatusFile "$(Get-Date -Format o) $status" -ErrorAction Continue
            }
            $lastTrouble = $trouble
        }
        Wait-RouseChange
    }
}

if ($MyInvocation.InvocationName -eq '.') { return }

[Net.ServicePointManager]::SecurityProtocol = [Net.SecurityProtocolType]::Tls12
$settings = Get-Content -Raw -LiteralPath "$PSScriptRoot\settings.json" | ConvertFrom-Json
$watcher = New-Object Diagnostics.Eventing.Reader.EventLogWatcher `
    'Microsoft-Windows-TerminalServices-LocalSessionManager/Operational'
Register-ObjectEvent $watcher EventRecordWritten -SourceIdentifier RouseSession
$watcher.Enabled = $true
Watch-RousePresence $settings "$PSScriptRoot\status.txt"
