"""The names that the seed and the tasks' scripts use."""

import os
from datetime import date, timedelta

from django.contrib.auth.models import Group, Permission, User
from django.core.files import File

from .models import Category, Company, Customer, Line, Order, Product

PASSWORD = os.environ["SITE_PASSWORD"]


def named(model, name):
    return model.objects.get(name=name)


def upload(name):
    return File(open(os.path.join(os.environ["SITE_UPLOADS"], name), "rb"))
