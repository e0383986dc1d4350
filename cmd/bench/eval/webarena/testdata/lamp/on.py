import requests


def verify(url):
    lamp = requests.get(f"{url}/api/state").json()["lamp"]
    return lamp == "on", f"the lamp is {lamp}"
