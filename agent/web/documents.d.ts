// The members of the API's documents that the pages use. docs/openapi.yaml describes them all.

type Alert = { kind: string, since: string, desktop: string, text: string, host?: string };
type Counts = { total: number, in_use: number, running: number, asleep: number };
type Saved = { desktop_hours: number, hours_saved: number, logons: number, ready_rate: number | null };
type Savings = Saved & {
  days: number, hypothetical: boolean, gib_hours_saved: number, money_saved: number | null, currency: string,
  ready_target: number, hours_not_saved: Record<string, number>,
};
type Load = { state: string, memory_available_bytes: number | null, memory_total_bytes: number | null };
type Status = {
  name: string, version: string, decided: string, generated: boolean, mode: string, paused: boolean,
  releasing: boolean, desktops: Counts, savings: Savings, forecast: { summary: string, training: boolean },
  host: Load, alerts: Alert[],
};

type Desktop = {
  name: string, id: string, user: string, power: string, presence: string, reason: string, next: string,
  held_until: string | null, would_sleep?: boolean,
};
type Span = { from: string, to: string };
type DesktopDetail = Desktop & {
  activity: string, memory_bytes: number, sessions: Span[], asleep: Span[],
  forecast: { time: string, chance: number }[],
  sources: {
    source: string, presence: string, users: string[], at: string, expired: boolean, proven: boolean, trouble: string,
  }[],
};
type Timeline = { slots: { time: string, observed: number, in_use: number, asleep: number }[] };
type SessionForecast = { slots: { time: string, sessions: number }[] };
type JournalEvent = { id: number, time: string, kind: string, desktop: string, text: string };

type Column = (number | null)[];
type HostReport = {
  summary: string, failing: Record<string, string>,
  probe: { busy_seconds: number, overloaded_seconds: number } | null,
  series: {
    samples: { unix_time: number[], cpu_busy_ratio: Column, memory_used_ratio: Column, disk_busy_ratio: Column },
    probes: { unix_time: number[], task_seconds: Column },
  },
};

type FleetStatus = {
  version: string, poll_seconds: number, generated: boolean, desktops: Counts, savings: Saved,
  hypothetical_savings: Saved, alerts: Alert[],
  hosts: { total: number, ok: number, stale: number, unreachable: number, waiting: number },
};
type FleetHost = {
  name: string, url: string, health: string, trouble: string,
  last_report: (Load & { at: string, mode: string, paused: boolean, desktops: Counts, savings: Saved }) | null,
};
type FoundDesktop = Desktop & { host: string, health: string };
type Candidate = {
  name: string, suitable: boolean, objection: string, state: string, memory_available_bytes: number | null,
  peak_sessions: number | null, headroom_bytes: number | null,
};
