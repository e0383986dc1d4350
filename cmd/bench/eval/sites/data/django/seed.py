User.objects.create_superuser("admin", password=PASSWORD)
for group, codename in [("Support", "change_customer"), ("Support leads", "delete_customer"), ("Warehouse", "view_product")]:
    Group.objects.create(name=group).permissions.add(Permission.objects.get(codename=codename))
User.objects.create_user("clerk", password=PASSWORD, is_staff=True).groups.add(named(Group, "Warehouse"))

companies = []
for name in ["North Depot", "North Depot Annex", "South Depot", "Harbour Works", "Old Harbour Works", "Hill Farm", "City Library"]:
    companies.append(Company.objects.create(name=name))

for n in range(1, 131):
    Customer.objects.create(
        name=f"Customer {n}", email=f"customer{n}@example.com", company=companies[n % 7],
        tier=["bronze", "silver", "gold"][n % 3], joined=date(2023, 1, 1) + timedelta(5 * n),
        credit_limit=500 + n * 37 % 900 + n % 4 / 4, newsletter=n % 2 == 0)

for name in ["Bathroom", "Bedroom", "Clearance", "Electrical", "Furniture", "Garden", "Gifts", "Kitchen", "Lighting",
             "Lighting spares", "Office", "Office furniture", "Outdoor", "Stationery", "Storage", "Tools", "Travel"]:
    Category.objects.create(name=name)

products = []
for name, price, stock, on_sale, categories in [
    ("Desk lamp", 24, 40, True, ["Clearance", "Electrical"]),
    ("Desk lamp shade", 6, 15, True, ["Lighting spares"]),
    ("Desk fan", 19, 22, True, ["Electrical"]),
    ("Floor fan", 45, 0, True, ["Electrical"]),
    ("Notebook", 3, 300, True, ["Stationery"]),
    ("Stapler", 8, 75, True, ["Stationery"]),
    ("Kettle", 28, 12, True, ["Kitchen"]),
    ("Bookcase", 90, 4, False, ["Furniture"]),
    ("Fax paper", 5, 0, False, []),
    ("Ink ribbon", 7, 0, False, []),
    ("Wall calendar", 9, 30, False, []),
    ("Disk box", 4, 0, False, []),
]:
    products.append(Product.objects.create(name=name, price=price, stock=stock, on_sale=on_sale))
    products[-1].categories.set(Category.objects.filter(name__in=categories))

for n in range(1, 61):
    order = Order.objects.create(
        number=f"A-{1000 + n}", customer=named(Customer, f"Customer {n * 11 % 130 + 1}"),
        placed=date(2025, 1, 1) + timedelta(2 * n), status=["new", "paid", "shipped", "cancelled"][n % 4])
    order.line_set.create(product=products[n % 8], quantity=n % 5 + 1)
