import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sourcemark.settings")
application = get_wsgi_application()

# Imported now, so that the first teacher to open an essay does not wait seconds for them.
for module in ("sourcemark.urls", "nltk", "mlcore.scoring.ranges"):
    import_module(module)
gc.freeze()  # or each full collection would walk all those modules in the middle of a page
