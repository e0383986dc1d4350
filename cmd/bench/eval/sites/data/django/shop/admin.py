from django.contrib import admin

from .models import Category, Company, Customer, Line, Order, Product

admin.site.register([Category, Company])


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ["name", "email", "company", "tier", "credit_limit", "newsletter"]
    list_filter = ["tier", "newsletter", "company"]
    search_fields = ["name", "email"]
    list_per_page = 25


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ["name", "price", "stock", "on_sale"]
    list_filter = ["on_sale"]
    search_fields = ["name"]
    filter_horizontal = ["categories"]


class LineInline(admin.TabularInline):
    model = Line
    extra = 1


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["number", "customer", "placed", "status"]
    list_filter = ["status"]
    search_fields = ["number", "customer__name"]
    date_hierarchy = "placed"
    autocomplete_fields = ["customer"]
    inlines = [LineInline]
    actions = ["ship"]
    list_per_page = 25

    @admin.action(description="Mark selected orders as shipped", permissions=["change"])
    def ship(self, request, orders):
        self.message_user(request, f"{orders.update(status='shipped')} orders were marked as shipped.")
