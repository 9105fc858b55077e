from django import template

from grading.intake.progress import progress_of
from grading.intake.roster_match import told_apart

register = template.Library()
register.simple_tag(progress_of)
register.filter(told_apart)
