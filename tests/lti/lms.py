"""A small LMS on loopback. It behaves as Canvas or as Moodle, in the ways that the two differ."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, make_response, redirect, render_template_string, request
from werkzeug.serving import make_server

LTI = "https://purl.imsglobal.org/spec/lti"
TOOL = f"{LTI}-tool-configuration"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
ROSTER = f"{LTI}-nrps/scope/contextmembership.readonly"
SCORE, RESULTS = f"{LTI}-ags/scope/score", f"{LTI}-ags/scope/result.readonly"
CLIENT, DEPLOYMENT, REGISTRATION_TOKEN = "client-1", "deployment-1", "may-register"

_POST = """<form method="post" action="{{ url }}">
{% for name, value in fields.items() %}<input type="hidden" name="{{ name }}" value="{{ value }}">
{% endfor %}</form><script>document.forms[0].submit()</script>"""
_FRAME = """<title>LMS</title><iframe src="{{ url }}" width="900" height="500"></iframe>
<script>onmessage = (event) => (document.title = event.data.subject)</script>"""


@cache
def key(name="the LMS's"):
    return rsa.generate_private_key(65537, 2048)


@dataclass
class Person:
    name: str
    role: str = "Learner"
    email: str = ""
    sis_id: str = ""
    status: str = "Active"


@dataclass
class Mark:
    """A cell of the gradebook, out of 100."""

    score: float | None = None
    comments: list[str] = field(default_factory=list)
    attempts: int = 0
    timestamp: float = 0


class Lms:
    def __init__(self):
        self.server = make_server("127.0.0.1", 0, _app(self), threaded=True)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    def reset(self, family):
        self.family, self.canvas, self.issuer = family, family == "canvas", self.url
        self.people = {
            "1": Person("Tess Okoro", "Instructor", "tess@school.example"),
            "2": Person("Ana Rivera", email="ana@school.example", sis_id="S2"),
            "3": Person("Ben O'Neil"),
            "4": Person("Chloé Zhang"),
        }
        self.tool, self.tool_keys = {}, None  # given keys spare it fetching them from a server
        self.item, self.gradebook, self.tokens = {}, {}, {}
        self.scopes, self.published, self.page_size = [ROSTER, SCORE, RESULTS], True, 2
        self.faults = {}  # by route's name: what each next call does, before or after its work
        self.calls = []

    def claims(self, person, nonce, *, link="link-1", course="course-1", custom=None):
        """A launch of `link`, or with none a request to choose one."""
        who, now = self.people[person], int(time.time())
        claims = {
            **{"iss": self.issuer, "aud": CLIENT, "sub": person, "nonce": nonce},
            **{"iat": now, "exp": now + 60, "name": who.name, "email": who.email},
            f"{LTI}/claim/version": "1.3.0",
            f"{LTI}/claim/deployment_id": DEPLOYMENT,
            f"{LTI}/claim/roles": [ROLE + who.role],
            f"{LTI}/claim/context": {"id": course, "title": "Year 8 English"},
            f"{LTI}/claim/tool_platform": {"product_family_code": self.family},
            f"{LTI}/claim/custom": {**self.item.get("custom", {}), **(custom or {})},
        }
        if link or self.canvas:
            url = f"{self.url}/members"
            claims[f"{LTI}-nrps/claim/namesroleservice"] = {"context_memberships_url": url}
        if link:
            column = f"{self.url}/column" + ("" if self.canvas else "?type_id=1")
            return claims | {
                f"{LTI}/claim/message_type": "LtiResourceLinkRequest",
                f"{LTI}/claim/resource_link": {"id": link},
                f"{LTI}-ags/claim/endpoint": {"scope": self.scopes, "lineitem": column},
            }
        return claims | {
            f"{LTI}/claim/message_type": "LtiDeepLinkingRequest",
            f"{LTI}-dl/claim/deep_linking_settings": {
                "deep_link_return_url": f"{self.url}/chosen",
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe", "window"],
                "data": "send this back",
            },
        }

    def sign(self, claims, signer=None):
        return jwt.encode(claims, signer or key(), "RS256", {"kid": "lms"})

    def from_tool(self, token, audience):
        if self.tool_keys:
            found = jwt.PyJWKSet.from_dict(self.tool_keys)[jwt.get_unverified_header(token)["kid"]]
        else:
            found = jwt.PyJWKClient(self.tool["jwks_uri"]).get_signing_key_from_jwt(token)
        return jwt.decode(token, found.key, ["RS256"], audience=audience, issuer=CLIENT)


def _app(lms):
    app = Flask(__name__)

    @app.before_request
    def before():
        lms.calls.append(request.endpoint)
        faults = lms.faults.get(request.endpoint)
        request.fault = faults.pop(0) if faults else None
        if isinstance(request.fault, int):
            _refuse(request.fault, "Down for maintenance")
        return request.fault() if callable(request.fault) else None

    @app.after_request
    def after(response):
        return make_response("", 504) if request.fault == "answer lost" else response

    _pages(app, lms)
    _registration(app, lms)
    _services(app, lms)
    return app


def _refuse(status, message):
    abort(make_response({"errors": {"type": "refused", "message": message}}, status))


def _pages(app, lms):
    @app.get("/framed")
    def framed():
        return render_template_string(_FRAME, url=request.args["url"])

    @app.get("/open/<person>/<link>")
    def open_link(person, link):
        fields = {"iss": lms.issuer, "client_id": CLIENT, "login_hint": person}
        fields |= {"lti_message_hint": link, "target_link_uri": lms.tool[TOOL]["target_link_uri"]}
        return render_template_string(_POST, url=lms.tool["initiate_login_uri"], fields=fields)

    @app.get("/auth")
    def auth():
        asked = request.args
        assert asked["redirect_uri"] in lms.tool["redirect_uris"]
        link = None if asked["lti_message_hint"] == "choose" else asked["lti_message_hint"]
        token = lms.sign(lms.claims(asked["login_hint"], asked["nonce"], link=link))
        fields = {"id_token": token, "state": asked["state"]}
        return render_template_string(_POST, url=asked["redirect_uri"], fields=fields)

    @app.post("/chosen")
    def chosen():
        reply = lms.from_tool(request.form["JWT"], lms.issuer)
        assert reply[f"{LTI}-dl/claim/data"] == "send this back"
        [lms.item] = reply[f"{LTI}-dl/claim/content_items"]
        return redirect("/saved")

    @app.get("/saved")
    def saved():
        return render_template_string("Saved {{ title }}", title=lms.item["title"])

    @app.get("/keys")
    def keys():
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key().public_key(), as_dict=True)
        return {"keys": [{**public, "kid": "lms", "alg": "RS256"}]}


def _registration(app, lms):
    def check_bearer():
        if request.headers.get("Authorization") != f"Bearer {REGISTRATION_TOKEN}":
            _refuse(401, "No registration token")

    @app.get("/configuration")
    def configuration():
        if lms.canvas:
            check_bearer()
        return {
            "issuer": lms.issuer,
            "authorization_endpoint": f"{lms.url}/auth",
            "token_endpoint": f"{lms.url}/token",
            "jwks_uri": f"{lms.url}/keys",
            "registration_endpoint": f"{lms.url}/registrations",
            f"{LTI}-platform-configuration": {"product_family_code": lms.family},
        } | ({"authorization_server": "127.0.0.1"} if lms.canvas else {})

    @app.post("/registrations")
    def registrations():
        check_bearer()
        lms.tool, tool = request.json, request.json[TOOL]
        if tool["domain"] not in tool["target_link_uri"]:
            _refuse(422, "The domain does not match")
        deployed = {} if lms.canvas else {"deployment_id": DEPLOYMENT}
        return {**lms.tool, "client_id": CLIENT, TOOL: tool | deployed}


def _services(app, lms):
    def check_scope(scope):
        if scope not in lms.tokens.get(request.headers["Authorization"].split()[1], ()):
            _refuse(401, "That scope is not granted")

    @app.post("/token")
    def token():
        lms.from_tool(request.form["client_assertion"], f"{lms.url}/token")
        made = secrets.token_hex()
        lms.tokens[made] = set(request.form["scope"].split()) & set(lms.scopes)
        return {"access_token": made, "expires_in": 3600}

    @app.get("/members")
    def members():
        check_scope(ROSTER)
        every = [
            {
                **{"user_id": pk, "name": who.name, "email": who.email, "status": who.status},
                "lis_person_sourcedid": who.sis_id,
                "roles": [ROLE + who.role if lms.canvas else who.role],
            }
            for pk, who in lms.people.items()
        ]
        start = int(request.args.get("From", 0))  # a capital, which a client must keep
        end = start + (lms.page_size if lms.canvas or "limit" in request.args else len(every))
        link = f'<{lms.url}/members?limit=9&From={end}>; rel="next"'
        return {"members": every[start:end]}, {"Link": link} if end < len(every) else {}

    @app.post("/column/scores")
    def scores():
        check_scope(SCORE)
        sent = request.get_json(force=True)
        who, when = lms.people.get(sent["userId"]), datetime.fromisoformat(sent["timestamp"])
        if who is None or who.role != "Learner":
            _refuse(422 if lms.canvas else 400, "User not found in course or is not a student")
        if lms.canvas and not lms.published:
            _refuse(422, "This assignment is still unpublished")
        mark, comments = lms.gradebook.get(sent["userId"], Mark()), [sent.get("comment")]
        if lms.canvas:
            if when.timestamp() < mark.timestamp:
                _refuse(400, "Provided timestamp before last updated timestamp")
            extension = sent.get("https://canvas.instructure.com/lti/submission", {})
            mark.attempts += extension.get("new_submission", True)
            comments = mark.comments + comments
        else:
            assert request.args["type_id"] == "1"
            if int(when.timestamp()) <= int(mark.timestamp):
                _refuse(409, "Refusing score with an earlier timestamp")
        graded = "scoreGiven" in sent and sent["gradingProgress"] == "FullyGraded"
        mark.score = 100 * sent["scoreGiven"] / sent["scoreMaximum"] if graded else None
        mark.comments, mark.timestamp = list(filter(None, comments)), when.timestamp()
        lms.gradebook[sent["userId"]] = mark
        return {}

    @app.get("/column/results")
    def results():
        check_scope(RESULTS)
        person = request.args["user_id"]
        if (mark := lms.gradebook.get(person)) is None:
            return []
        score = {"resultScore": mark.score, "resultMaximum": 100}
        return [{"userId": person, **score, "comment": "".join(mark.comments[-1:]) or None}]
