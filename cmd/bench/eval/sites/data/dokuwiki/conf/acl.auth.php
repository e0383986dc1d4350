*	@ALL	0
*	@user	8
policies:*	@user	1
