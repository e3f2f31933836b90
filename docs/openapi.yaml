openapi: 3.0.3
info:
  title: Rouse agent
  version: "1"
  description: >
    The API of one host's daemon. `x-roles` lists the tokens that may call an operation. The members of a JSON body may
    be sent in the query instead. Later versions may add members to any answer.
servers: [{url: "http://127.0.0.1:9747"}]
security: [{token: []}]

paths:
  /healthz:
    get:
      summary: Whether the daemon runs. Degraded means that its hypervisor or database is failing.
      security: []
      responses:
        "200":
          description: It runs.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok, degraded]}}}
  /metrics:
    get:
      summary: Metrics in Prometheus's text format.
      x-roles: [read, admin]
      responses:
        "200": {description: The metrics., content: {text/plain: {schema: {type: string}}}}
        "304": &unchanged {description: The ETag in If-None-Match is still current.}
        default: &error {$ref: "#/components/responses/Error"}
  /api/v1/whoami:
    get:
      summary: The token's role.
      x-roles: [read, broker, admin, desktop]
      responses: {"200": {$ref: "#/components/responses/Role"}, default: *error}
  /api/v1/status:
    get:
      summary: Mode, counts, savings, models and alerts.
      x-roles: [read, admin]
      responses: {"200": &status {$ref: "#/components/responses/Status"}, "304": *unchanged, default: *error}
  /api/v1/savings:
    get:
      summary: Where desktop time went in the last 30 days.
      x-roles: [read, admin]
      responses: {"200": {$ref: "#/components/responses/Savings"}, "304": *unchanged, default: *error}
  /api/v1/host:
    get:
      summary: The host's state, its latest samples and its probes.
      x-roles: [read, admin]
      responses: {"200": {$ref: "#/components/responses/Host"}, "304": *unchanged, default: *error}
  /api/v1/timeline:
    get:
      summary: The mean number of desktops observed, in use and asleep in each half hour of the last day.
      x-roles: [read, admin]
      responses: {"200": {$ref: "#/components/responses/Timeline"}, "304": *unchanged, default: *error}
  /api/v1/forecast:
    get:
      summary: The sessions expected in each half hour of the next day.
      x-roles: [read, admin]
      responses: {"200": {$ref: "#/components/responses/Forecast"}, "304": *unchanged, default: *error}
  /api/v1/events:
    get:
      summary: The journal, oldest first. Pass each answer's cursor as `after` to see every event once.
      x-roles: [read, admin]
      parameters:
        - {name: after, in: query, description: "Without it, the newest events.", schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: desktop, in: query, description: A name or id., schema: {type: string}}
      responses: {"200": {$ref: "#/components/responses/Events"}, "304": *unchanged, default: *error}
  /api/v1/desktops:
    get:
      summary: Every desktop that Rouse manages.
      x-roles: [read, admin]
      responses: {"200": {$ref: "#/components/responses/Desktops"}, "304": *unchanged, default: *error}
  /api/v1/desktops/{desktop}:
    parameters: &desktop [{$ref: "#/components/parameters/desktop"}]
    get:
      summary: One desktop, with its sources, its last day and its forecast.
      x-roles: [read, admin]
      responses: {"200": &detail {$ref: "#/components/responses/Desktop"}, "304": *unchanged, default: *error}
  /api/v1/desktops/{desktop}/wake:
    parameters: *desktop
    post:
      summary: Wake it. 200 if it is ready, 202 if it is on its way, 409 if it may not, 504 if the wait ran out.
      x-roles: [broker, admin, desktop]
      requestBody: {$ref: "#/components/requestBodies/Wake"}
      responses: {"200": &woken {$ref: "#/components/responses/Woken"}, "202": *woken, default: *error}
  /api/v1/desktops/{desktop}/presence:
    parameters: *desktop
    post:
      summary: Say who is on it. Repeat this within the lease, or its presence becomes unknown.
      x-roles: [broker, admin, desktop]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [presence]
              properties:
                presence: {$ref: "openapi-schemas.yaml#/Presence"}
                user: {type: string}
                users: {type: array, items: {type: string}}
                connected_users:
                  type: array
                  items: {type: string}
                  description: Those of the users who are connected. If the settings ignore them all, nobody is.
                lease: {type: string, description: From 1s to 1h. The default is presence.lease.}
                source: {type: string, enum: [guest, broker], description: Only an admin may choose.}
      responses: {"200": *woken, default: *error}
  /api/v1/desktops/{desktop}/hold:
    parameters: *desktop
    post:
      summary: Keep it on for a while.
      x-roles: [admin]
      requestBody: {$ref: "#/components/requestBodies/Hold"}
      responses: {"200": *detail, default: *error}
    delete:
      summary: Lift its hold.
      x-roles: [admin]
      responses: {"200": *detail, default: *error}
  /api/v1/desktops/{desktop}/recover:
    parameters: *desktop
    post:
      summary: As `rouse recover`, with no confirmation. Give exactly one member.
      x-roles: [admin]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                discard: {type: boolean, description: "Discard its saved state, open work included, and boot it."}
                keep: {type: boolean, description: Restore it despite a changed definition or a save that ended unseen.}
                retire: {type: string, description: Stop waiting for this source of presence.}
      responses: {"200": *detail, "202": *detail, default: *error}
  /api/v1/desktops/{desktop}/token:
    parameters: *desktop
    post:
      summary: The token that speaks only for this desktop.
      x-roles: [admin]
      requestBody: &rotate {$ref: "#/components/requestBodies/Rotate"}
      responses: &token {"200": {$ref: "#/components/responses/Token"}, default: *error}
  /api/v1/tokens/{role}:
    parameters: [{name: role, in: path, required: true, schema: {type: string, enum: [read, broker, admin]}}]
    post: {summary: A shared token., x-roles: [admin], requestBody: *rotate, responses: *token}
  /api/v1/pause:
    post:
      summary: Stop and start nothing until resumed. Wakes are still served.
      x-roles: [admin]
      responses: &standing {"200": *status, default: *error}
  /api/v1/resume:
    post: {summary: End a pause or a release., x-roles: [admin], responses: *standing}
  /api/v1/release:
    post: {summary: "Pause, and wake all that Rouse put to sleep.", x-roles: [admin], responses: *standing}
  /api/v1/train:
    post: {summary: Begin training the models., x-roles: [admin], responses: {"202": *status, default: *error}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    desktop:
      name: desktop
      in: path
      required: true
      description: A name or id. With a desktop's own token, also `self`.
      schema: {type: string}
  requestBodies:
    Wake:
      content:
        application/json:
          schema:
            type: object
            properties:
              wait:
                oneOf: [{type: string}, {type: integer}, {type: boolean}]
                description: How long to wait until it is ready, up to 15m. A number is seconds, and true is 2m.
    Hold:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [for]
            properties:
              for: {type: string, description: "Such as 8h, up to 365d."}
              note: {type: string, description: Up to 200 bytes.}
    Rotate:
      content:
        application/json:
          schema: {type: object, properties: {rotate: {type: boolean, description: Replace it first.}}}
  responses:
    Error:
      description: Refused or failed.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Error"}}}
    Role:
      description: The role.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Role"}}}
    Status:
      description: The status.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Status"}}}
    Savings:
      description: The savings.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Savings"}}}
    Host:
      description: The host.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Host"}}}
    Timeline:
      description: The last day.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Timeline"}}}
    Forecast:
      description: The next day.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Forecast"}}}
    Events:
      description: A page of events.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Events"}}}
    Desktops:
      description: The list.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Desktops"}}}
    Desktop:
      description: The desktop.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Desktop"}}}
    Woken:
      description: The desktop; only its name, power and presence for a push, or for any token but the admin's.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Woken"}}}
    Token:
      description: The token.
      content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Token"}}}
