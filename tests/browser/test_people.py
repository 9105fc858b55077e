import pytest
from playwright.sync_api import expect

from accounts.links import first_admin_path
from tests.browsing import check_page
from tests.making import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def choose_password(page, button):
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password again").fill(PASSWORD)
    press(page, button)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_the_first_admin_invites_a_teacher_who_gives_a_class_its_codes(page_as):
    admin = page_as()
    admin.goto(first_admin_path())
    check_page(admin, "first-admin")
    admin.get_by_label("Name", exact=True).fill("Robin Hale")
    admin.get_by_label("Username").fill("robin")
    choose_password(admin, "Create the account")
    follow(admin, "Robin Hale")
    admin.get_by_label("What is it for?").fill("Gradebook script")
    press(admin, "Make a token")
    check_page(admin, "account")

    admin.goto("/teachers/")
    admin.get_by_label("Name", exact=True).fill("Dana Whit")
    admin.get_by_label("Username").fill("dana")
    press(admin, "Invite")
    link = admin.get_by_label("One-time link").input_value()
    check_page(admin, "invitation")
    follow(admin, "Dana Whit")
    check_page(admin, "teacher")
    follow(admin, "Teachers")
    check_page(admin, "teachers")
    follow(admin, "support pages")
    follow(admin, "Users")
    follow(admin, "Dana Whit")  # the page fixture fails on any breach of the content policy

    page = page_as()
    page.goto(link)
    choose_password(page, "Save and sign in")
    follow(page, "Classes")
    follow(page, "New class")
    page.get_by_label("Class name").fill("8B English")
    page.get_by_label("Students’ names").fill(
        "Ana Rivera ana@school.example\nBen O'Neil\nChloé Zhang"
    )
    check_page(page, "new-class")
    press(page, "Create class")
    check_page(page, "new-class-preview")
    press(page, "Yes, create the class")
    follow(page, "Classes")
    check_page(page, "classes")
    page.get_by_role("link", name="Settings").click()
    check_page(page, "class-settings")
    page.go_back()
    follow(page, "3 students")
    check_page(page, "roster")
    follow(page, "Sign-in codes")
    expect(page.get_by_text("Students cannot reach this address")).to_be_visible()
    check_page(page, "codes")
    page.get_by_role("button", name="Make codes for 3 students").dblclick(delay=20)
    code = page.locator(".slips .code").first.inner_text()
    check_page(page, "code-sheet")

    press(page, "Sign out")
    check_page(page, "sign-in")
    follow(page, "I’m a student")
    page.get_by_label("Your code").fill(code.lower())
    check_page(page, "student-sign-in")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="My work")).to_be_visible()
    expect(page.get_by_text("Ana Rivera")).to_be_visible()
