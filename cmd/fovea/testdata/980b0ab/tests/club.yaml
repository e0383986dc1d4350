url: http://localhost:3000/desk.html
viewport: 320x240
tests:
  - name: alert
    steps:
      - do: send a reminder
      - check: a dialog says that the reminder was sent
  - name: confirm
    steps:
      - do: close the desk, and confirm it
      - check: the desk is closed
  - name: download
    steps:
      - do: download the card
      - check: the card was downloaded
  - name: refusal
    url: /new.html
    vars:
      member: Taken
    steps:
      - do: add a member called {{member}}
      - check: the site refuses the name
