<?php
$conf['title'] = 'Office Wiki';
$conf['savedir'] = getenv('SITE_DIR') . '/data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['autopasswd'] = 0;
$conf['disableactions'] = 'register,resendpwd';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
