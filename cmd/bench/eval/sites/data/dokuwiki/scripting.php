<?php
// Starts DokuWiki from the folder in the first argument, and defines what scripts use.
require 'prepend.php';
define('NOSESSION', true);
require $argv[1] . '/inc/init.php';
auth_setup();

function addUser($login, $name, $groups) {
    global $auth;
    $auth->createUser($login, getenv('SITE_PASSWORD'), $name, "$login@example.com", $groups);
}

// Saves a revision in the past, which saveWikiText cannot.
function revise($id, $text, $user = 'editor', $summary = 'created', $day = '2025-01-06') {
    $time = strtotime("$day 10:00");
    $type = page_exists($id) ? DOKU_CHANGE_TYPE_EDIT : DOKU_CHANGE_TYPE_CREATE;
    $growth = strlen($text) - strlen(rawWiki($id));
    io_saveFile(wikiFN($id), $text);
    io_saveFile(wikiFN($id, $time), $text);
    touch(wikiFN($id), $time);
    clearstatcache();
    $_SERVER['REMOTE_USER'] = $user;
    addLogEntry($time, $id, $type, $summary, '', null, $growth);
    idx_addPage($id, false, true);
}

function replaceIn($id, $old, $new, $summary = '') {
    saveWikiText($id, str_replace($old, $new, rawWiki($id)), $summary);
}
