"""From registration to the gradebook, with no cookie set or sent in a frame."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from accounts.models import Student
from grading.models import Lane
from tests.browsing import check_page
from tests.lti.lms import REGISTRATION_TOKEN, Lms, Person
from tests.making import ARTICLE, ESSAY, PASSWORD, confirm, make_class, run_jobs

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def lms():
    """It is at 127.0.0.1 and Sourcemark at localhost, which browsers take for two sites."""
    moodle = Lms()
    moodle.reset("moodle")
    yield moodle
    moodle.server.shutdown()


def framed(page, lms, url):
    page.bring_to_front()
    page.goto(f"{lms.url}/framed?{urlencode({'url': url})}")
    return page.frame_locator("iframe")


def open_from_frame(page, lms, person, link):
    with page.expect_response("**/lti/login/") as answered:
        frame = framed(page, lms, f"/open/{person}/{link}")
    assert not answered.value.header_value("set-cookie")
    assert not answered.value.request.header_value("cookie")
    with page.context.expect_page() as opened:
        # By key, since Chromium can drop a click on another site's frame that has just loaded.
        frame.get_by_role("link", name="Open in a new tab").press("Enter")
    return opened.value


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_an_assignment_goes_from_the_lms_to_its_gradebook(page_as, lms, admin, teacher):
    make_class(teacher, ["Ana Rivera"])
    page = page_as(admin)
    page.goto("/manage/lms/")
    press(page, "Make a registration address")
    address = page.get_by_label("Registration address").input_value()
    check_page(page, "lms-admin")
    asked = {
        "openid_configuration": f"{lms.url}/configuration",
        "registration_token": REGISTRATION_TOKEN,
    }
    frame = framed(page, lms, f"{address}?{urlencode(asked)}")
    press(frame, "Connect")
    press(frame, "Finish")
    expect(page).to_have_title("org.imsglobal.lti.close")

    course = page_as()
    tab = open_from_frame(course, lms, "1", "choose")
    tab.get_by_role("link", name="Sign in to connect it").click()
    tab.get_by_label("Username or email").fill("owner")
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Sign in")
    expect(tab.get_by_role("heading", name="Welcome, Tess Okoro")).to_be_visible()
    check_page(tab, "lms-first-launch")
    press(tab, "Connect to Owner’s account")
    tab.get_by_label("Class", exact=True).select_option(label="8B English")
    press(tab, "Continue")
    tab.get_by_role("link", name="Write a prompt").click()
    tab.locator("[name=title]").fill("Beavers")
    tab.locator("[name=instructions]").fill("Should the beavers stay?")
    tab.locator("[name=article-text]").fill(ARTICLE)
    tab.locator("button.primary[value=save]").last.click()
    expect(tab.get_by_role("heading", name="Choose a prompt")).to_be_visible()
    check_page(tab, "lms-choose")
    with tab.expect_event("close"):
        tab.get_by_role("button", name="Add to Moodle").click(no_wait_after=True)
    expect(course.frame_locator("iframe").get_by_text("Saved Beavers")).to_be_visible()

    course.goto(f"{lms.url}/open/1/link-1")  # as a link that opens in a window of its own
    expect(course.get_by_role("heading", name="Who is who?")).to_be_visible()
    course.get_by_label("Add everyone left undecided").check()
    check_page(course, "lms-link-students")
    press(course, "Link these students")
    expect(course.get_by_role("columnheader", name="Name (3)")).to_be_visible()
    check_page(course, "lms-roster")

    pupil = page_as()
    writing = open_from_frame(pupil, lms, "2", "link-1")
    writing.get_by_role("link", name="Write", exact=True).click()
    writing.locator("textarea[name=text]").fill(ESSAY)
    writing.on("dialog", lambda dialog: dialog.accept())
    writing.locator("button.primary").first.click()
    expect(writing.get_by_role("link", name="Draft 1")).to_be_visible()

    course.goto(f"{lms.url}/open/1/link-1")
    expect(course.get_by_role("link", name="Ana Rivera")).to_be_visible()
    essay = Student.objects.get(name="Ana Rivera").submissions.get()
    confirm(essay, 3)
    course.reload()
    ana = course.get_by_role("row", name="Ana Rivera")
    press(ana, "Release")
    expect(ana.locator(".badge", has_text="Waiting")).to_be_visible()
    lms.people["2"] = Person("Ana Rivera", "Mentor")
    run_jobs(Lane.READING)
    expect(ana).to_contain_text("Moodle answered 400: User not found in course")
    check_page(course, "lms-refused-grade")
    lms.people["2"] = Person("Ana Rivera")
    press(course, "Send them now")
    expect(ana.locator(".badge", has_text="Waiting")).to_be_visible()
    run_jobs(Lane.READING)
    expect(ana).to_contain_text("Sent")
    assert lms.gradebook["2"].score == 75

    feedback = open_from_frame(pupil, lms, "2", "link-1")
    expect(feedback.get_by_role("main")).to_contain_text("3 out of 4")


def test_a_student_signs_in_with_the_schools_account(page_as, sso, students):
    Student.objects.filter(pk=students[0].pk).update(email="ana@school.example")
    claims = {"email": "ana@school.example", "email_verified": True}
    page = page_as()
    page.request.put(f"{sso.issuer}/users/ana", data=claims)
    # The mock's page asks other hosts for its styles.
    page.route(lambda url: "//localhost:" not in url, lambda route: route.abort())
    page.goto("/my/")
    check_page(page, "sso-sign-in")
    page.get_by_role("link", name="Sign in with your school account").click()
    page.locator("input[name=sub]").first.fill("ana")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="My work")).to_be_visible()
    expect(page.get_by_role("banner")).to_contain_text("Ana Rivera")
