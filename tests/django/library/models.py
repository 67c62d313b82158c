from django.db import models


class Book(models.Model):
    title = models.CharField(max_length=100)
    attachment = models.FileField(blank=True)

    def __str__(self):
        return self.title
