# login:hash:name:email:groups
