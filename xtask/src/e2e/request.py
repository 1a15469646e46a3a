"""request.py METHOD URL sends standard input as JSON, and prints the response whatever its status is."""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

request = Request(sys.argv[2], sys.stdin.buffer.read(), {"Content-Type": "application/json"}, method=sys.argv[1])
try:
    sys.stdout.buffer.write(urlopen(request).read())
except HTTPError as error:
    sys.stdout.buffer.write(error.read())
