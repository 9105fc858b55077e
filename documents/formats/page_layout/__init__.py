"""From lines placed on pages, by a PDF or by OCR, back to paragraphs."""
