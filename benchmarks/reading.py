"""How fast a class of Word files is read and matched, and how well scanned pages are read.

    python -m benchmarks.reading [--pdf FILE]

Exits 1 if a target is missed. `--pdf` is a PDF with real text, to be scanned and read back.
"""

import argparse
import io
import re
import resource
import subprocess
import sys
import time
import zipfile
from itertools import islice, product
from pathlib import Path

import psutil

from documents.identity.matching import Candidate, Matcher
from documents.items import Essay
from documents.read import read_document
from documents.sandbox.isolation import read_with_time_limit

FILES = Path(__file__).parent.parent / "tests/documents/files"
SMALL, LARGE = 30, 300
TARGET_SECONDS = 20
SCAN_DPI = 150
SYLLABLES = ["ba", "do", "ki", "lu", "me", "no", "ra"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdf", type=Path, default=FILES / "essay.pdf")
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        print(*measure(options.one[0], int(options.one[1])))
        return 0
    print("Upload  Files  Matched  Seconds  CPU seconds  Peak MB")
    met = [report(upload) for upload in ("zip", "loose")]
    report_ocr(options.pdf)
    return 0 if all(met) else 1


def report(upload: str) -> bool:
    """Each size runs in a fresh process, so that it pays for start-up and has its own peak."""
    results = {}
    for count in (SMALL, LARGE):
        command = [sys.executable, "-m", "benchmarks.reading", "--one", upload, str(count)]
        matched, seconds, cpu, peak = map(float, subprocess.check_output(command).split())
        print(f"{upload:6} {count:6} {matched:8.0f} {seconds:8.2f} {cpu:12.2f} {peak:8.0f}")
        results[count] = matched, seconds, peak
    linear = all(
        large <= small * LARGE / SMALL
        for small, large in zip(results[SMALL], results[LARGE], strict=True)
    )
    return linear and results[LARGE][0] == LARGE and results[LARGE][1] < TARGET_SECONDS


def measure(upload: str, count: int) -> tuple[int, float, float, float]:
    """Essays matched rightly, seconds, CPU seconds and peak megabytes, with the child's share."""
    surnames = ("".join(parts).title() for parts in product(SYLLABLES, repeat=3))
    students = [Candidate(key, f"Ana {name}") for key, name in enumerate(islice(surnames, count))]
    files = {canvas_name(student): word_file(student.name) for student in students}
    uploads = {"submissions.zip": zipped(files)} if upload == "zip" else files

    started, cpu_started = time.perf_counter(), time.process_time()
    matcher = Matcher(students)
    keys = [
        matcher.match(item.hint).key if isinstance(item, Essay) else None
        for name, data in uploads.items()
        for item in read_with_time_limit(name, data)
    ]
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started

    (child,) = psutil.Process().children()
    child.kill()
    child.wait()
    own, childs = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peak = (own.ru_maxrss + childs.ru_maxrss) / (2**20 if sys.platform == "darwin" else 2**10)
    matched = sum(key == student.key for key, student in zip(keys, students, strict=True))
    return matched, seconds, cpu + childs.ru_utime + childs.ru_stime, peak


def canvas_name(student: Candidate) -> str:
    given, family = student.name.lower().split()
    return f"{family}{given}_{1000 + student.key}_{5000 + student.key}_essay.docx"


def word_file(name: str) -> bytes:
    """LibreOffice's sample, under another name and with its body three times over: 700 words."""
    with zipfile.ZipFile(FILES / "essay.docx") as sample:
        parts = {part: sample.read(part) for part in sample.namelist()}
    body = parts["word/document.xml"].replace(b"Ana Rivera", name.encode())
    longer = re.sub(rb"(?s)(?<=<w:body>).*(?=<w:sectPr)", lambda found: found[0] * 3, body)
    return zipped(parts | {"word/document.xml": longer})


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def report_ocr(path: Path) -> None:
    """Word error rate against the PDF's own text, with case and punctuation ignored."""
    import pypdfium2
    from rapidfuzz.distance import Levenshtein

    first, *rest = (page.render(SCAN_DPI / 72).to_pil() for page in pypdfium2.PdfDocument(path))
    scan = io.BytesIO()
    first.save(scan, "PDF", save_all=True, append_images=rest, resolution=SCAN_DPI)
    started = time.process_time()
    found, truth = (
        re.findall(r"\w+", read_document(path.name, data).text.lower())
        for data in (scan.getvalue(), path.read_bytes())
    )
    pages = 1 + len(rest)
    print(
        f"OCR of {path.name} at {SCAN_DPI} dpi: {pages} pages, {len(truth)} words, "
        f"{Levenshtein.distance(found, truth) / len(truth):.1%} wrong, "
        f"{(time.process_time() - started) / pages:.1f} CPU seconds a page"
    )


if __name__ == "__main__":
    sys.exit(main())
