<?php
addUser('admin', 'Administrator', ['admin', 'user']);
addUser('editor', 'Editor', ['user']);
addUser('intern', 'Intern', ['user']);

revise('start', <<<'PAGE'
====== Office Wiki ======
How things are done here.
===== Guides =====
  * [[guides:printing]]
  * [[guides:first_day]]
  * [[guides:wifi]]
===== Office =====
  * [[office:equipment]]
  * [[office:hours]]
  * [[office:building]]
===== Other =====
  * [[policies:travel]]
  * [[reports:2023]]
  * [[reports:2024]]
PAGE);

revise('guides:printing', "====== Printing ======\nUse the printer by the stairs. If it jams, call the help desk on 4410.\n");
revise('guides:wifi', "====== Wifi ======\nJoin the network called Office. The code is at reception.\n");
revise('guides:first_day', "====== First day ======\nCollect your badge, then read [[office:parking]].\n"
    . "===== Accounts =====\nThe help desk (4410) sets up your accounts.\n");
revise('office:parking', "====== Parking ======\nPark behind the building.\n");
revise('office:building', "====== Building ======\nThe office has two floors. See also [[office:parking]].\n"
    . "===== Ground floor =====\nDesks and the kitchen.\n===== First floor =====\nMeeting rooms. The lockers open with the code 4410.\n");
revise('office:emergencies', "====== Emergencies ======\nIf the network is down, ring the help desk on 4410 at once.\n");
revise('policies:travel', "====== Travel ======\nMeals are paid up to 30 a day.\n");
revise('reports:2023', "====== Report 2023 ======\nThe South office had 188 visitors in the third quarter.\n");
revise('reports:2024', "====== Report 2024 ======\nThe North office had 1473 visitors in all.\n===== Visitors =====\n{{reports:visitors.svg}}\n");

revise('office:equipment', <<<'PAGE'
====== Equipment ======
===== North office =====
^ Item ^ Room ^ Count ^
| Monitor | 101 | 14 |
| Projector | 102 | 2 |
| Whiteboard | 102 | 3 |
===== South office =====
^ Item ^ Room ^ Count ^
| Monitor | 201 | 9 |
| Projector | 204 | 2 |
| Whiteboard | 204 | 1 |
PAGE);

$hours = "====== Opening hours ======\n";
revise('office:hours', $hours . "Weekdays from 9 to 17.\n");
revise('office:hours', $hours . "Weekdays from 8 to 18.\n", 'editor', 'longer days', '2025-02-03');
revise('office:hours', $hours . "Weekdays from 8 to 18, Saturdays from 10 to 14.\n", 'admin', 'Saturdays', '2025-03-10');
revise('office:hours', $hours . "Weekdays from 8 to 16, Saturdays from 10 to 14.\n", 'intern', 'tidied', '2025-04-14');
revise('office:hours', $hours . "Ask at reception.\n", 'intern', 'shorter', '2025-04-15');
