openapi: 3.0.3
info:
  title: Rouse console
  version: "1"
  description: The API of `rouse console`. `x-roles` lists the console's own tokens that may call an operation.
servers: [{url: "http://127.0.0.1:9748"}]
security: [{token: []}]

paths:
  /healthz: {$ref: "openapi.yaml#/paths/~1healthz"}
  /metrics:
    get:
      summary: The console's own metrics, in Prometheus's text format.
      x-roles: [read, admin]
      responses:
        "200": {description: The metrics., content: {text/plain: {schema: {type: string}}}}
        "304": &unchanged {description: The ETag in If-None-Match is still current.}
        default: &error {$ref: "openapi.yaml#/components/responses/Error"}
  /api/v1/whoami: {$ref: "openapi.yaml#/paths/~1api~1v1~1whoami"}
  /api/v1/status:
    get:
      summary: The fleet's totals and alerts.
      x-roles: [read, admin]
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/FleetStatus"}}}
        "304": *unchanged
        default: *error
  /api/v1/hosts:
    get:
      summary: Every host, with its health and what it last reported.
      x-roles: [read, admin]
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/FleetHosts"}}}
        "304": *unchanged
        default: *error
  /api/v1/desktops:
    get:
      summary: Find desktops. Letter case is ignored, and whole names come first.
      x-roles: [read, admin]
      parameters:
        - {name: q, in: query, description: Part of a desktop's or its user's name., schema: {type: string}}
        - {name: user, in: query, description: A user's whole name in any letter case; a domain is ignored., schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/FoundDesktops"}}}
        "304": *unchanged
        default: *error
  /api/v1/placement:
    get:
      summary: Rank the hosts for the next desktop or task.
      x-roles: [read, admin]
      parameters:
        - {name: memory, in: query, description: "What it needs, such as 8GiB.", schema: {type: string}}
        - {name: for, in: query, description: "How long it runs, from 1m to 1d.", schema: {type: string, default: 1d}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Placement"}}}
        "304": *unchanged
        default: *error
  /api/v1/discovery:
    get:
      summary: The hosts, for Prometheus's http_sd_configs.
      x-roles: [read, admin]
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "openapi-schemas.yaml#/Discovery"}}}
        "304": *unchanged
        default: *error
  /api/v1/hosts/{host}/desktops/{desktop}/wake:
    parameters: &place
      - {name: host, in: path, required: true, schema: {type: string}}
      - {$ref: "openapi.yaml#/components/parameters/desktop"}
    post:
      summary: Pass on a wake. The answer is the host's, or 502 if it is silent or refuses the console's token.
      x-roles: [admin]
      requestBody: {$ref: "openapi.yaml#/components/requestBodies/Wake"}
      responses:
        "200": &desktop {$ref: "openapi.yaml#/components/responses/Desktop"}
        "202": *desktop
        default: *error
  /api/v1/hosts/{host}/desktops/{desktop}/hold:
    parameters: *place
    post:
      summary: Pass on a hold.
      x-roles: [admin]
      requestBody: {$ref: "openapi.yaml#/components/requestBodies/Hold"}
      responses: {"200": *desktop, default: *error}
    delete:
      summary: Pass on the end of a hold.
      x-roles: [admin]
      responses: {"200": *desktop, default: *error}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
