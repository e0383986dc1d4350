# Runs the command in $1. Descriptor 3 is a pipe that closes when fovea ends, however it does;
# the watchdog then ends this process group.
(
	trap '' TERM
	read -r _ <&3
	kill -TERM 0
	sleep 5
	kill -KILL 0
) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-
