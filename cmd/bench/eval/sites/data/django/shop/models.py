from django.db import models


def choices(*names):
    return [(name.lower(), name) for name in names]


class Named(models.Model):
    name = models.CharField(max_length=40)

    class Meta:
        abstract = True

    def __str__(self):
        return self.name


class Company(Named):
    city = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "companies"


class Customer(Named):
    email = models.EmailField(unique=True)
    company = models.ForeignKey(Company, models.PROTECT)
    tier = models.CharField(max_length=10, choices=choices("Bronze", "Silver", "Gold"))
    joined = models.DateField()
    credit_limit = models.DecimalField(max_digits=8, decimal_places=2)
    newsletter = models.BooleanField(default=False)
    code = models.CharField(max_length=8, blank=True)
    notes = models.TextField(blank=True)


class Category(Named):
    class Meta:
        ordering = ["name"]
        verbose_name_plural = "categories"


class Product(Named):
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.PositiveIntegerField()
    on_sale = models.BooleanField(default=True)
    categories = models.ManyToManyField(Category, blank=True)
    datasheet = models.FileField(blank=True)

    class Meta:
        ordering = ["name"]


class Order(models.Model):
    number = models.CharField(max_length=10, unique=True)
    customer = models.ForeignKey(Customer, models.CASCADE)
    placed = models.DateField()
    status = models.CharField(max_length=10, choices=choices("New", "Paid", "Shipped", "Cancelled"), default="new")

    def __str__(self):
        return self.number


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField()

    def __str__(self):
        return f"{self.quantity} x {self.product}"
