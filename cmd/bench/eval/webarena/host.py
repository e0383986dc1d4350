"""Runs WebArena-Infinity's own code, in an application's folder: `serve`, or `verify FILE URL`."""
import json
import runpy
import sys
import threading


def serve():
    # Run as a program, server.py would listen on every interface.
    app = runpy.run_path("server.py")
    server = app["ThreadedHTTPServer"](("127.0.0.1", 0), app["AppHandler"])
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    # The pipe closes however the evaluation ends, so no server outlives it.
    sys.stdin.read()


def verify(file, url):
    import requests

    verifier = runpy.run_path(file)["verify"]
    try:
        passed, why = verifier(url)
    except requests.RequestException:
        raise
    except Exception as error:
        # Verifiers index into records that an attempt may have deleted.
        passed, why = False, f"the verifier raised {error!r}"
    print(json.dumps({"passed": bool(passed), "verdict": str(why)}))


{"serve": serve, "verify": verify}[sys.argv[1]](*sys.argv[2:])
