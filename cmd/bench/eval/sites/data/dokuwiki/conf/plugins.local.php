<?php
// These would reach other hosts, or change the installed program.
$plugins['extension'] = 0;
$plugins['popularity'] = 0;
$plugins['testing'] = 0;
