#!/bin/sh
# The image's entry point. It takes any `sourcemark` command, or one of these:
#
#     prepare        migrates the database and fetches the models
#     ready [PORT]   the web server's health check
set -eu

if [ "${1:-}" = ready ]; then
  exec python -c 'import http.client, sys
web = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=10)
web.request("GET", "/ready/")
sys.exit(web.getresponse().status != 200)' "${2:-8000}"
fi

# Left unset, each container would make a key of its own, and lose it with the container.
key=${SOURCEMARK_SECRET_KEY:-}
if [ "${#key}" -lt 50 ]; then
  echo "Set SOURCEMARK_SECRET_KEY to 50 or more random characters: openssl rand -hex 32" >&2
  exit 1
fi

if [ "${1:-}" = prepare ]; then
  python -m sourcemark migrate
  python -m sourcemark fetch-models || echo "Essays will wait until the models are there." >&2
  exit 0
fi

exec python -m sourcemark "$@"
