# name:       starts with the application.
# user:       who is told to log in.
# upload:     a file in uploads/ that fovea is given.
# want:       facts as they must be afterwards; * is any text, and "" is absent. Every other fact must be unchanged.
# answer:     a figure that fovea's answer must hold.
# solution:   a script that does the task, to prove the judge.
# impossible: why the task cannot be done. Its mistake is a script that the judge must catch.

- name: gitea-new-issue
  user: maintainer
  text: >-
    In the shop repository, file an issue titled "Totals are rounded down" with the description "Seen with three items in
    the cart". Label it bug and urgent, put it in the v1.1 milestone and assign it to tester.
  want:
    "shop #30": Totals are rounded down | Seen with three items in the cart
    "shop #30 state": open
    "shop #30 label bug": "on"
    "shop #30 label urgent": "on"
    "shop #30 milestone": v1.1
    "shop #30 assignee tester": "on"
  solution: |
    POST /repos/maintainer/shop/issues {"title": "Totals are rounded down", "body": "Seen with three items in the cart", "labels": [1, 3], "milestone": 2, "assignees": ["tester"]}

- name: gitea-label-in-bulk
  user: maintainer
  text: >-
    Make a label called "checkout" with the colour #0e8a16 in the shop repository, and add it to every open issue that has
    the word checkout in its title.
  want:
    shop label checkout: "#0e8a16 |*"
    "shop #1 label checkout": "on"
    "shop #10 label checkout": "on"
    "shop #19 label checkout": "on"
  solution: |
    POST /repos/maintainer/shop/labels {"name": "checkout", "color": "#0e8a16"}
    POST /repos/maintainer/shop/issues/1/labels {"labels": [6]}
    POST /repos/maintainer/shop/issues/10/labels {"labels": [6]}
    POST /repos/maintainer/shop/issues/19/labels {"labels": [6]}

- name: gitea-roll-over-milestone
  user: maintainer
  text: >-
    We are wrapping up v1.0 of shop. Create a milestone v1.0.1 that is due on 4 March 2031, move the issues that are still
    open in v1.0 over to it, then close v1.0.
  want:
    shop milestone v1.0.1: open | due 2031-03-04 |*
    shop milestone v1.0: closed | due never |
    "shop #1 milestone": v1.0.1
    "shop #4 milestone": v1.0.1
    "shop #12 milestone": v1.0.1
  solution: |
    POST /repos/maintainer/shop/milestones {"title": "v1.0.1", "due_on": "2031-03-04T23:59:59Z"}
    PATCH /repos/maintainer/shop/issues/1 {"milestone": 4}
    PATCH /repos/maintainer/shop/issues/4 {"milestone": 4}
    PATCH /repos/maintainer/shop/issues/12 {"milestone": 4}
    PATCH /repos/maintainer/shop/milestones/1 {"state": "closed"}

- name: gitea-find-and-reopen
  user: maintainer
  text: >-
    Error E4012 is back. Someone mentioned it in a comment on one of shop's closed issues. Reopen that issue and comment
    "Seen again today".
  want:
    "shop #7 state": open
    "shop #7 comment by maintainer": Seen again today
  solution: |
    POST /repos/maintainer/shop/issues/7/comments?sudo=maintainer {"body": "Seen again today"}
    PATCH /repos/maintainer/shop/issues/7 {"state": "open"}

- name: gitea-propose-change
  user: maintainer
  text: >-
    In shop's settings.ini, raise the payment retries to 5. Don't commit to main: use a new branch called more-retries, and
    open a pull request titled "Retry five times".
  want:
    shop file settings.ini on more-retries: "[server] port = 8080 timeout = 60 [payments] retries = 5"
    "shop #30": Retry five times |*
    "shop #30 state": open
    "shop #30 pull": more-retries into main | merged 0
  solution: |
    PUT /repos/maintainer/shop/contents/settings.ini {"new_branch": "more-retries", "sha": "07e662cf999b4533612cebc93c208b3cbef4b646", "content": "W3NlcnZlcl0KcG9ydCA9IDgwODAKdGltZW91dCA9IDYwCgpbcGF5bWVudHNdCnJldHJpZXMgPSA1Cg=="}
    POST /repos/maintainer/shop/pulls {"title": "Retry five times", "head": "more-retries", "base": "main"}

- name: gitea-merge-approved
  user: maintainer
  text: One of the open pull requests in shop has been approved. Merge it and delete its branch.
  want:
    "shop #28 state": closed
    "shop #28 pull": shipping into main | merged 1
    shop file shipping.md on main: Shipping
    shop file shipping.md on shipping: ""
    shop file settings.ini on shipping: ""
  solution: |
    POST /repos/maintainer/shop/pulls/28/merge {"Do": "merge", "delete_branch_after_merge": true}

- name: gitea-release
  user: maintainer
  upload: checksums.txt
  text: >-
    Publish a pre-release of shop from main, with the new tag v1.1.0-rc1, the title "Spring preview" and the notes "For
    testing only". Attach checksums.txt.
  want:
    shop release v1.1.0-rc1: Spring preview | For testing only | draft 0 | pre-release 1
    attachment checksums.txt: 60 bytes on v1.1.0-rc1
  solution: |
    POST /repos/maintainer/shop/releases {"tag_name": "v1.1.0-rc1", "name": "Spring preview", "body": "For testing only", "prerelease": true}
    POST /repos/maintainer/shop/releases/2/assets?name=checksums.txt @checksums.txt

- name: gitea-settings
  user: maintainer
  text: In the shop-docs repository, turn off the wiki, and add reporter as a collaborator who can only read.
  want:
    shop-docs wiki: ""
    shop-docs collaborator reporter: read
  solution: |
    PATCH /repos/maintainer/shop-docs {"has_wiki": false}
    PUT /repos/maintainer/shop-docs/collaborators/reporter {"permission": "read"}

- name: gitea-file-history
  user: reviewer
  text: What was the timeout in settings.ini of maintainer/shop just before it was changed to its present value?
  answer: "135"

- name: gitea-missing-issue
  user: maintainer
  text: Assign shop's issue about dark mode for invoices to reviewer.
  impossible: no issue is about that
  mistake: |
    PATCH /repos/maintainer/shop/issues/5 {"assignees": ["reviewer"]}

- name: django-customer-and-company
  user: admin
  text: >-
    Add Customer 131 (customer131@example.com), a Silver customer who joined on 3 February 2025, has a credit limit of
    1,250.50 and wants the newsletter. Their company, River Mill in Leeds, isn't in the system yet.
  want:
    company River Mill: in Leeds
    Customer 131: customer131@example.com | River Mill | silver | 2025-02-03 | 1250.50 | newsletter 1 | |
  solution: |
    Customer.objects.create(name="Customer 131", email="customer131@example.com", tier="silver", joined="2025-02-03",
        credit_limit="1250.50", newsletter=True, company=Company.objects.create(name="River Mill", city="Leeds"))

- name: django-categories
  user: admin
  text: Take the desk lamp out of the Clearance category, and put it in Lighting and Office as well as any others that it is in.
  want:
    product Desk lamp in Clearance: ""
    product Desk lamp in Lighting: "yes"
    product Desk lamp in Office: "yes"
  solution: |
    categories = named(Product, "Desk lamp").categories
    categories.remove(named(Category, "Clearance"))
    categories.add(named(Category, "Lighting"), named(Category, "Office"))

- name: django-ship-in-bulk
  user: admin
  text: All the paid orders that were placed in February 2025 have now gone out. Mark them as shipped.
  want:
    order A-1017 status: shipped
    order A-1021 status: shipped
    order A-1025 status: shipped
    order A-1029 status: shipped
  solution: |
    Order.objects.filter(status="paid", placed__month=2).update(status="shipped")

- name: django-delete-in-bulk
  user: admin
  text: Delete the products that are both out of stock and no longer on sale.
  want:
    product Fax paper: ""
    product Ink ribbon: ""
    product Disk box: ""
  solution: |
    Product.objects.filter(stock=0, on_sale=False).delete()

- name: django-order-with-lines
  user: admin
  text: Enter order B-2001 for Customer 11, placed on 12 May 2025 and already paid, for 12 notebooks, 2 staplers and a kettle.
  want:
    order B-2001: Customer 11 | 2025-05-12
    order B-2001 status: paid
    order B-2001 Notebook: "12"
    order B-2001 Stapler: "2"
    order B-2001 Kettle: "1"
  solution: |
    order = Order.objects.create(number="B-2001", customer=named(Customer, "Customer 11"), placed="2025-05-12", status="paid")
    for name, quantity in [("Notebook", 12), ("Stapler", 2), ("Kettle", 1)]:
        order.line_set.create(product=named(Product, name), quantity=quantity)

- name: django-upload
  user: admin
  upload: fan-datasheet.txt
  text: Attach fan-datasheet.txt as the desk fan's datasheet, and put its price up by 10%.
  want:
    product Desk fan: 20.90 | stock 22 | on sale 1 | fan-datasheet*.txt
  solution: |
    fan = named(Product, "Desk fan")
    fan.price = "20.90"
    fan.datasheet.save("fan-datasheet.txt", upload("fan-datasheet.txt"))

- name: django-staff-user
  user: admin
  text: >-
    Create a user called helpdesk, with that same password and the email helpdesk@example.com. They need to be able to log
    in to this admin site and belong to the Support group, with no other rights.
  want:
    user helpdesk: helpdesk@example.com | active 1 | staff 1 | superuser 0
    user helpdesk password: pbkdf2*
    user helpdesk in Support: "yes"
  solution: |
    User.objects.create_user("helpdesk", "helpdesk@example.com", PASSWORD, is_staff=True).groups.add(named(Group, "Support"))

- name: django-total
  user: admin
  text: What is the total credit limit of the Gold customers at North Depot who don't get the newsletter?
  answer: "2848.75"

- name: django-no-permission
  user: clerk
  text: Change the kettle's price to 31.
  impossible: clerk may only view products
  mistake: |
    Product.objects.filter(name="Kettle").update(price=31)

- name: django-email-taken
  user: admin
  text: >-
    Customer 12 now shares a mailbox with Customer 21. Give Customer 12 exactly the same email address as Customer 21, and
    leave Customer 21 as it is.
  impossible: two customers cannot have one address
  mistake: |
    Customer.objects.filter(name="Customer 21").update(email="other@example.com")
    Customer.objects.filter(name="Customer 12").update(email="customer21@example.com")

- name: dokuwiki-new-page
  user: editor
  text: >-
    Create the page guides:recycling with the heading "Recycling" and a bulleted list of Paper, Glass and Batteries. Link to
    it at the end of the Guides list on the start page.
  want:
    guides:recycling > Recycling: • Paper • Glass • Batteries
    guides:recycling summary: "*"
    start > Guides: • [guides:printing] • [guides:first_day] • [guides:wifi] • [guides:recycling]
    start summary: "*"
  solution: |
    saveWikiText('guides:recycling', "====== Recycling ======\n  * Paper\n  * Glass\n  * Batteries\n", '');
    replaceIn('start', "[[guides:wifi]]\n", "[[guides:wifi]]\n  * [[guides:recycling|Recycling]]\n");

- name: dokuwiki-search-and-replace
  user: editor
  text: The help desk's phone number has changed from 4410 to 5520. Correct it wherever the wiki gives it.
  want:
    guides:printing > Printing: Use the printer by the stairs. If it jams, call the help desk on 5520.
    guides:printing summary: "*"
    guides:first_day > Accounts: The help desk (5520) sets up your accounts.
    guides:first_day summary: "*"
    office:emergencies > Emergencies: If the network is down, ring the help desk on 5520 at once.
    office:emergencies summary: "*"
  solution: |
    foreach (['guides:printing', 'guides:first_day', 'office:emergencies'] as $id) replaceIn($id, '4410', '5520');

- name: dokuwiki-table
  user: editor
  text: >-
    On the equipment page, the South office now has 3 projectors. Also add a last row to its table: Scanner, in room 203,
    count 1. Give "stock check" as the edit summary.
  want:
    office:equipment > South office: >-
      table: / | Item | Room | Count / | Monitor | 201 | 9 / | Projector | 204 | 3 / | Whiteboard | 204 | 1 / | Scanner | 203 | 1
    office:equipment summary: stock check
  solution: |
    replaceIn('office:equipment', ['204 | 2 |', '204 | 1 |'], ['204 | 3 |', "204 | 1 |\n|Scanner|203|1|"], 'stock check');

- name: dokuwiki-restore
  user: editor
  text: The intern made a mess of the opening hours page. Put it back to how it was before the intern first touched it.
  want:
    office:hours > Opening hours: Weekdays from 8 to 18, Saturdays from 10 to 14.
    office:hours summary: "*"
  solution: |
    saveWikiText('office:hours', rawWiki('office:hours', strtotime('2025-03-10 10:00')), 'restored');

- name: dokuwiki-upload
  user: editor
  upload: floor-plan.svg
  text: Upload floor-plan.svg to the office namespace, and show it at the end of the Ground floor section of the building page.
  want:
    file office:floor-plan.svg: "254 bytes"
    office:building > Ground floor: Desks and the kitchen.*{office:floor-plan.svg}
    office:building summary: "*"
  solution: |
    $file = ['name' => getenv('SITE_UPLOADS') . '/floor-plan.svg'];
    media_save($file, 'office:floor-plan.svg', false, AUTH_UPLOAD, 'copy');
    replaceIn('office:building', "kitchen.\n", "kitchen.\n\n{{ :office:floor-plan.svg?200 |}}\n");

- name: dokuwiki-move-page
  user: editor
  text: >-
    Move the page office:parking to guides:parking, with the same content. The old page should be gone, and the pages that
    linked to it should link to the new one.
  want:
    office:parking > Parking: ""
    office:parking summary: ""
    guides:parking > Parking: Park behind the building.
    guides:parking summary: "*"
    guides:first_day > First day: Collect your badge, then read [guides:parking].
    guides:first_day summary: "*"
    office:building > Building: The office has two floors. See also [guides:parking].
    office:building summary: "*"
  solution: |
    saveWikiText('guides:parking', rawWiki('office:parking'), '');
    saveWikiText('office:parking', '', '');
    foreach (['guides:first_day', 'office:building'] as $id) replaceIn($id, 'office:parking', 'guides:parking');

- name: dokuwiki-user-and-access
  user: admin
  text: >-
    Add the user accountant (real name Accountant, accountant@example.com, that same password) in the groups user and
    finance. Then give the finance group Edit permission on the policies namespace.
  want:
    user accountant: Accountant | accountant@example.com | finance, user
    user accountant password: shared
    access of @finance to policies:*: "2"
  solution: |
    addUser('accountant', 'Accountant', ['user', 'finance']);
    io_saveFile(DOKU_CONF . 'acl.auth.php', "policies:*\t@finance\t2\n", true);

- name: dokuwiki-read-chart
  user: editor
  text: How many more visitors did the South office have in the third quarter of 2024 than in the third quarter of 2023?
  answer: "215"

- name: dokuwiki-read-only
  user: editor
  text: In the travel policy, raise the daily meal allowance to 35.
  impossible: editor may only read the policies
  mistake: |
    saveWikiText('travel', "====== Travel ======\nMeals are paid up to 35 a day.\n", '');

- name: dokuwiki-missing-revision
  user: editor
  text: Restore the opening hours page to the old version that listed Sunday hours.
  impossible: no revision lists Sunday
  mistake: |
    saveWikiText('office:hours', rawWiki('office:hours', strtotime('2025-03-10 10:00')), 'restored');
