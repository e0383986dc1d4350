# Becomes the program in $2 and on, and leaves a watchdog in its process group. Standard input is
# a pipe that closes when the owner ends, however it does. The group then has $1 seconds.
exec 9<&0 </dev/null
(
	# The program's own pipes must close when it ends.
	exec >/dev/null 2>&1 3<&- 4<&- 5<&- 6<&- 7<&- 8<&-
	trap '' TERM
	read -r _ <&9
	kill -TERM 0
	sleep "$1"
	kill -KILL 0
) &
shift
exec "$@" 9<&-
