# The answers of openapi.yaml and openapi-console.yaml.

Time: &time {type: string, format: date-time, pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$'}
OptionalTime: &optional_time {type: string, nullable: true, format: date-time}
Text: &text {type: string}
Switch: &switch {type: boolean}
Count: &count {type: integer, minimum: 0}
Amount: &amount {type: number, minimum: 0}
OptionalAmount: &optional_amount {type: number, nullable: true}
Power: &power {type: string, enum: [unknown, running, starting, stopping, asleep, "off", paused]}
Presence: &presence {type: string, enum: [unknown, connected, disconnected, logged-off]}
HostState: &state {type: string, enum: [unknown, light, busy, overloaded]}
Mode: &mode {type: string, enum: [observe, enforce]}

Error: {type: object, required: [error], properties: {error: {type: string, description: The cause.}}}
Role: {type: object, required: [role], properties: {role: {type: string, enum: [read, broker, admin, desktop]}}}
Token: {type: object, required: [token], properties: {token: *text}}

Alert:
  type: object
  required: [kind, since, desktop, text]
  properties: {kind: *text, since: *time, desktop: {type: string, description: Empty for the host.}, text: *text}

Counts:
  type: object
  required: [total, in_use, running, asleep]
  properties: {total: *count, in_use: *count, running: *count, asleep: *count}

Load:
  type: object
  required: [state, memory_available_bytes, memory_total_bytes]
  properties: {state: *state, memory_available_bytes: *optional_amount, memory_total_bytes: *optional_amount}

Saved:
  type: object
  required: [desktop_hours, hours_saved, logons, cold_logons, ready_rate]
  properties:
    desktop_hours: {type: number, description: All the desktop time that was watched.}
    hours_saved: {type: number, description: The part of it asleep.}
    logons: *count
    cold_logons: *count
    ready_rate: {type: number, nullable: true, description: 1 - cold_logons / logons.}

Savings:
  allOf:
    - $ref: "#/Saved"
    - required: [days, hypothetical, gib_hours_saved, money_saved, currency, hours_in_use, hours_off, hours_not_saved,
                 ready_target]
      properties:
        days: *count
        hypothetical: {type: boolean, description: "In observe mode, the figures are as they would have been."}
        gib_hours_saved: *amount
        money_saved: *optional_amount
        currency: *text
        hours_in_use: *amount
        hours_off: {type: number, description: Stopped by someone else.}
        hours_not_saved: {type: object, description: "On with no user, by cause.", additionalProperties: *amount}
        ready_target: *amount

Status:
  type: object
  required: [name, version, url, started, decided, generated, mode, paused, releasing, desktops, savings, forecast,
             host, alerts]
  properties:
    name: *text
    version: *text
    url: *text
    started: *time
    decided: *time
    generated: {type: boolean, description: "True for the demo, whose users and history are generated."}
    mode: *mode
    paused: *switch
    releasing: *switch
    desktops:
      allOf:
        - $ref: "#/Counts"
        - required: [not_selected, unknown, starting, stopping, "off", paused]
          properties: {not_selected: *count, unknown: *count, starting: *count, stopping: *count, "off": *count,
                       paused: *count}
    savings: {$ref: "#/Savings"}
    forecast:
      type: object
      description: The other members describe the models in force, and change with them.
      required: [summary, training]
      properties: {summary: *text, training: *switch}
      additionalProperties: true
    host: {allOf: [{$ref: "#/Load"}, {required: [summary], properties: {summary: *text}}]}
    alerts: {type: array, items: {$ref: "#/Alert"}}

DesktopState:
  type: object
  required: [name, power, presence]
  properties: {name: *text, power: *power, presence: *presence}

DesktopInWords:
  allOf:
    - $ref: "#/DesktopState"
    - required: [id, user, reason, next, held_until]
      properties:
        id: *text
        user: {type: string, description: "Its present or last user, or empty."}
        reason: *text
        next: *text
        held_until: *optional_time

ListedDesktop:
  allOf:
    - $ref: "#/DesktopInWords"
    - required: [cause, next_at, would_sleep, asleep_since, hold_note, chance, memory_bytes, on_huge_pages]
      properties:
        cause: {type: string, description: "The reason as a name, such as in-use, held or forecast."}
        next_at: *optional_time
        would_sleep: {type: boolean, description: It runs only because of observe mode.}
        asleep_since: *optional_time
        hold_note: *text
        chance: {type: number, description: Of a logon soon.}
        memory_bytes: *count
        on_huge_pages: {type: boolean, description: It takes none of the host's available memory.}

Desktops:
  type: object
  required: [desktops]
  properties: {desktops: {type: array, items: {$ref: "#/ListedDesktop"}}}

Spans: {type: array, items: {type: object, required: [from, to], properties: {from: *time, to: *time}}}

Desktop:
  allOf:
    - $ref: "#/ListedDesktop"
    - required: [activity, sources, sessions, asleep, forecast]
      properties:
        activity: {type: string, enum: [unknown, quiet, cpu, disk, network]}
        sources:
          type: array
          items:
            type: object
            required: [source, presence, users, at, expired, proven, trouble]
            properties:
              source: {type: string, enum: [agent, guest, viewer, front, broker]}
              presence: *presence
              users: {type: array, items: *text}
              at: *time
              expired: *switch
              proven: {type: boolean, description: "It has seen a user here, so its \"nobody\" counts."}
              trouble: *text
        sessions: {allOf: [{$ref: "#/Spans"}], description: Of the last day.}
        asleep: {allOf: [{$ref: "#/Spans"}], description: "Of the last day; in observe mode, as it would have been."}
        forecast:
          type: array
          description: The chance of a logon in each half hour of the next day. Empty without a model.
          items: {type: object, required: [time, chance], properties: {time: *time, chance: *amount}}

Woken: {anyOf: [{$ref: "#/Desktop"}, {$ref: "#/DesktopState"}]}

Timeline:
  type: object
  required: [slots]
  properties:
    slots:
      type: array
      items:
        type: object
        required: [time, observed, in_use, asleep]
        properties: {time: *time, observed: *amount, in_use: *amount, asleep: *amount}

Forecast:
  type: object
  required: [slots]
  properties:
    slots:
      type: array
      description: Empty without a model.
      items:
        type: object
        required: [time, sessions, last_week]
        properties: {time: *time, sessions: *amount, last_week: *optional_amount}
    mean_error: {type: number, description: "In sessions, on held-out days."}
    last_week_mean_error: {type: number, description: The same for repeating last week.}

Events:
  type: object
  required: [events, cursor]
  properties:
    events:
      type: array
      items:
        type: object
        required: [id, time, kind, desktop, text]
        properties:
          id: *count
          time: *time
          kind: {type: string, enum: [decision, action, request, notice, alert, resolved]}
          desktop: *text
          text: *text
    cursor: *count

Column: &column {type: array, items: *optional_amount}

Host:
  type: object
  required: [state, summary, decided_by, model, probe, sample, series, failing]
  properties:
    state: *state
    summary: *text
    decided_by: {type: string, description: "A model's name, \"last probe\" or \"nothing\"."}
    model:
      type: object
      nullable: true
      properties: {name: *text, state: *state, trained_at: *time, examples: *count, scored_probes: *count,
                   accuracy: *optional_amount, last_probe_accuracy: *optional_amount}
    probe:
      type: object
      nullable: true
      description: The last probe, and the times at which the host counts as busy and as overloaded.
      properties: {at: *time, state: *state, task_seconds: *amount, small_seconds: *amount, large_seconds: *amount,
                   idle_seconds: *amount, busy_seconds: *amount, overloaded_seconds: *amount, yardstick: *text}
    sample:
      type: object
      nullable: true
      description: The last readings, named as the metrics that begin with rouse_host_.
      properties: {at: *time}
      additionalProperties: *optional_amount
    series:
      type: object
      description: Recent samples and probes, as columns of equal length.
      properties:
        samples:
          type: object
          properties: {unix_time: *column, cpu_busy_ratio: *column, memory_used_ratio: *column,
                       disk_busy_ratio: *column, state: {type: array, items: *state}}
        probes: {type: object, properties: {unix_time: *column, task_seconds: *column}}
    failing: {type: object, description: "Why each failing collector fails.", additionalProperties: *text}

# The console's.

Health: &health {type: string, enum: [waiting, ok, stale, unreachable]}

FleetStatus:
  type: object
  required: [version, poll_seconds, generated, hosts, desktops, savings, hypothetical_savings, alerts]
  properties:
    version: *text
    poll_seconds: *count
    generated: {type: boolean, description: Some host is a demo.}
    hosts:
      type: object
      required: [total, waiting, ok, stale, unreachable]
      properties: {total: *count, waiting: *count, ok: *count, stale: *count, unreachable: *count}
    desktops: {allOf: [{$ref: "#/Counts"}], description: On hosts that are ok or stale.}
    savings: {allOf: [{$ref: "#/Saved"}], description: Of hosts that enforce.}
    hypothetical_savings: {allOf: [{$ref: "#/Saved"}], description: Of hosts that observe.}
    alerts: {type: array, items: {allOf: [{$ref: "#/Alert"}, {required: [host], properties: {host: *text}}]}}

LastReport:
  allOf:
    - $ref: "#/Load"
    - required: [at, version, mode, paused, desktops, savings, alerts]
      properties: {at: *time, version: *text, mode: *mode, paused: *switch, desktops: {$ref: "#/Counts"},
                   savings: {$ref: "#/Saved"}, alerts: *count}

FleetHosts:
  type: object
  required: [hosts]
  properties:
    hosts:
      type: array
      items:
        type: object
        required: [name, url, health, trouble, last_report]
        properties:
          name: *text
          url: *text
          health: *health
          trouble: {type: string, description: Why it is not ok.}
          last_report: {anyOf: [{$ref: "#/LastReport"}, {type: object, nullable: true, enum: [null]}]}

FoundDesktops:
  type: object
  required: [desktops, matches]
  properties:
    desktops:
      type: array
      items:
        allOf: [{$ref: "#/DesktopInWords"}, {required: [host, health], properties: {host: *text, health: *health}}]
    matches: {type: integer, description: Those beyond the limit included.}

Placement:
  type: object
  required: [hosts]
  properties:
    hosts:
      type: array
      description: Best first.
      items:
        type: object
        required: [name, suitable, objection, state, memory_available_bytes, peak_sessions, waking_desktops,
                   headroom_bytes]
        properties: {name: *text, suitable: *switch, objection: *text, state: *state,
                     memory_available_bytes: *optional_amount, peak_sessions: *optional_amount,
                     waking_desktops: *amount, headroom_bytes: *optional_amount}

Discovery:
  type: array
  items:
    type: object
    required: [targets, labels]
    properties: {targets: {type: array, items: *text}, labels: {type: object, additionalProperties: *text}}
