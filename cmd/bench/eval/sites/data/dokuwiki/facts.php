<?php
// A page's facts are its sections as a reader gets them, so that any spelling of the markup will do:
// "• item", "/ | cell | cell", "[linked:page]" and "{embedded:file}".
function readable($html) {
    $marks = [
        '/<img [^>]*media=([^"&]*)[^>]*>/' => '{$1}',
        '/<a [^>]*data-wiki-id="([^"]*)"[^>]*>.*?<\/a>/' => '[$1]',
        '/<li\b[^>]*>/' => ' • ',
        '/<tr\b[^>]*>/' => ' / ',
        '/<t[dh]\b[^>]*>/' => ' | ',
        '/<(table|pre)\b[^>]*>/' => ' $1: ',
    ];
    return html_entity_decode(strip_tags(preg_replace(array_keys($marks), $marks, $html)));
}

$facts = [];
$fact = function ($name, $value) use (&$facts) { $facts[] = ['name' => $name, 'value' => $value]; };

$pages = [];
search($pages, $conf['datadir'], 'search_allpages', ['skipacl' => true]);
foreach (array_column($pages, 'id') as $ID) {
    $html = p_render('xhtml', p_get_instructions(rawWiki($ID)), $info);
    $parts = preg_split('/<h\d[^>]*>(.*?)<\/h\d>/', $html, -1, PREG_SPLIT_DELIM_CAPTURE);
    $fact("$ID before its heading", readable(array_shift($parts)));
    foreach (array_chunk($parts, 2) as [$heading, $body]) {
        $fact("$ID > $heading", trim(readable($body)) ?: 'empty');
    }
    $log = new dokuwiki\ChangeLog\PageChangeLog($ID);
    $fact("$ID summary", $log->getCurrentRevisionInfo()['sum']);
}

$files = [];
search($files, $conf['mediadir'], 'search_media', ['skipacl' => true, 'depth' => 0]);
foreach ($files as $file) $fact("file $file[id]", "$file[size] bytes");

foreach ($auth->retrieveUsers() as $login => $user) {
    sort($user['grps']);
    $fact("user $login", "$user[name] | $user[mail] | " . implode(', ', $user['grps']));
    $fact("user $login password", $auth->checkPass($login, getenv('SITE_PASSWORD')) ? 'shared' : 'other');
}

foreach (preg_grep('/^[^#\s]/', file(DOKU_CONF . 'acl.auth.php')) as $rule) {
    [$scope, $who, $level] = preg_split('/\s+/', $rule);
    $fact("access of $who to $scope", $level);
}
$fact('settings', md5_file(DOKU_CONF . 'local.php'));

echo json_encode($facts);
