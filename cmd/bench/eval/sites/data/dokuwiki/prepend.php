<?php
// Runs before DokuWiki, to keep it from the settings and data of the machine's own wiki.
define('DOKU_CONF', getenv('SITE_DIR') . '/conf/');
