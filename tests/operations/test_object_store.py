"""Files in an S3-compatible store, here moto's server on loopback."""

import io
import os
from concurrent.futures import ThreadPoolExecutor

import boto3
import pytest
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.urls import reverse
from moto.server import ThreadedMotoServer

from accounts.errors import Refused
from accounts.models import Student
from assignments.files import read_file, store_file, update_object_store
from assignments.models import DiscardedFile, StoredFile
from sourcemark.backups.restoring import restore
from sourcemark.backups.writing import backup_chunks
from sourcemark.commands import backup, doctor
from sourcemark.privacy.erasure import erase_student
from tests.operations.sample_school import ANA, WEIGHTS
from tests.operations.tables import contents
from tests.processes import laptop, sourcemark

# Keys are given so that the client looks for none elsewhere.
CLIENT = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1",
}


@pytest.fixture(scope="module")
def url():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def bucket(url, settings, monkeypatch):
    for name, value in CLIENT.items():
        monkeypatch.setenv(name, value)
    options = {"bucket_name": "essays", "endpoint_url": url}
    store = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    settings.S3_BUCKET, settings.STORAGES = "essays", {**settings.STORAGES, "default": store}
    bucket = boto3.Session().resource("s3", endpoint_url=url).create_bucket(Bucket="essays")
    yield bucket
    bucket.objects.delete()


def held(bucket):
    return sorted(one.get()["Body"].read() for one in bucket.objects.all())


@pytest.mark.services
def test_files_move_to_the_store_and_leave_it_when_erased(school, bucket):
    before = contents()
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        store_file(name="rolled back", data=b"no trace").pk / 0
    update_object_store()
    assert held(bucket) == [WEIGHTS, ANA.encode()]
    assert not StoredFile.objects.filter(data__isnull=False).exists()
    assert contents() == before

    erase_student(student=Student.objects.get(name="Ana Rivera"))
    update_object_store()
    assert held(bucket) == []
    assert not DiscardedFile.objects.exists()


def test_a_file_stays_readable_while_the_store_refuses_it(db, bucket):
    file = store_file(name="essay.txt", data=b"kept")
    bucket.delete()
    with pytest.raises(Exception, match="NoSuchBucket"):
        update_object_store()
    assert read_file(StoredFile.objects.get(pk=file.pk)) == b"kept"
    bucket.create()
    update_object_store()
    assert held(bucket) == [b"kept"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.services
def test_a_backup_carries_the_objects_and_a_restore_leaves_no_stray_one(school, bucket):
    before = contents()
    update_object_store()
    restore(source=io.BytesIO(b"".join(backup_chunks())), replace=True)
    update_object_store()
    assert held(bucket) == [WEIGHTS, ANA.encode()]
    assert contents() == before


@pytest.mark.django_db(transaction=True)
def test_a_lost_object_does_not_prevent_a_backup_but_is_told_of(school, bucket, tmp_path, capsys):
    update_object_store()
    default_storage.delete(f"files/{StoredFile.objects.order_by('pk').first().key.hex}")
    assert doctor.main([]) == 1
    assert "is not in essays" in capsys.readouterr().out
    with pytest.raises(Refused, match="incomplete: the bucket essays lacks 1 of"):
        backup.main([f"{tmp_path}/nightly/"])
    [saved] = (tmp_path / "nightly").iterdir()
    with saved.open("rb") as source:
        with pytest.raises(Refused, match="lacked 1 of the files"):
            restore(source=source, replace=True)
        restore(source=source, replace=True, incomplete=True)
    assert [bool(read_file(file)) for file in StoredFile.objects.order_by("pk")] == [False, True]


def test_a_download_that_would_lack_a_file_says_so_first(school, bucket, as_admin):
    update_object_store()
    url = reverse("backup")
    assert "incomplete" not in as_admin.post(url)["Content-Disposition"]
    default_storage.delete(f"files/{StoredFile.objects.first().key.hex}")
    assert "lacks <strong>1 file<" in as_admin.post(url).text
    assert "-incomplete.zip" in as_admin.post(url, {"incomplete": "yes"})["Content-Disposition"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.services
def test_a_file_that_is_erased_during_a_backup_is_not_lost(school, bucket, monkeypatch):
    def erase():
        erase_student(student=Student.objects.get(name="Ana Rivera"))
        update_object_store()
        connection.close()

    update_object_store()
    monkeypatch.setattr("sourcemark.backups.writing._CHUNK_BYTES", 0)
    lost = []
    chunks = backup_chunks(lost)
    next(chunks)
    with ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(erase).result()
    assert held(bucket) == []
    assert b"".join(chunks) and lost == []


def test_no_backup_is_made_without_the_bucket(school, bucket, settings, tmp_path):
    update_object_store()
    settings.S3_BUCKET = ""
    with pytest.raises(Refused, match=r"No backup was made.*SOURCEMARK_S3_BUCKET"):
        backup.main([str(tmp_path)])
    assert list(tmp_path.iterdir()) == []


def test_the_settings_reach_the_store_and_doctor_tries_it(bucket, url, tmp_path):
    for name, verdict in (("essays", b"can be written"), ("missing", b"cannot be used")):
        store = {"SOURCEMARK_S3_BUCKET": name, "SOURCEMARK_S3_URL": url}
        assert verdict in sourcemark("doctor", status=1, **store, **laptop(tmp_path))[0]
