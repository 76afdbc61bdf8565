"""A local server with the parts of GitHub's and GitLab's APIs that the comment uses."""

import http.server
import json
import re
import threading
import urllib.parse

WRITE_TOKEN = "write-token"
READ_TOKEN = "read-token"
BOT = "github-actions[bot]"
GITHUB = r"/repos/owner/project/issues/(?:(?P<pull>\d+)/comments|comments/(?P<id>\d+))"
GITLAB = r"/projects/1/merge_requests/(?P<pull>\d+)/notes(?:/(?P<id>\d+))?"


class Forge(http.server.HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pulls = []
        self.comments = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add_comment(self, pull, author, body):
        self.comments.append(
            {"id": len(self.comments), "pull": pull, "author": author, "body": body}
        )

    def answer(self, method, path, query, token, body):
        if token not in (WRITE_TOKEN, READ_TOKEN):
            return 401, {}
        if method != "GET" and token != WRITE_TOKEN:
            return 403, {}
        if path == "/user":
            return 200, {"username": BOT}
        if path == "/repos/owner/project/pulls":
            return 200, [pull for pull in self.pulls if pull["head"]["label"] == query["head"]]
        on_github = re.fullmatch(GITHUB, path)
        place = on_github or re.fullmatch(GITLAB, path)
        if place and place["id"] and method == ("PATCH" if on_github else "PUT"):
            self.comments[int(place["id"])]["body"] = body["body"]
            return 200, {}
        if place and not place["id"] and method == "POST":
            self.add_comment(int(place["pull"]), BOT, body["body"])
            return 201, {}
        if place and not place["id"] and method == "GET":
            who, name = ("user", "login") if on_github else ("author", "username")
            listed = [
                {"id": each["id"], "body": each["body"], who: {name: each["author"]}}
                for each in self.comments
                if each["pull"] == int(place["pull"])
            ]
            size, page = int(query["per_page"]), int(query["page"])
            return 200, listed[(page - 1) * size : page * size]
        return 404, {}


class Handler(http.server.BaseHTTPRequestHandler):
    def respond(self):
        url = urllib.parse.urlsplit(self.path)
        status, reply = self.server.answer(
            self.command,
            url.path,
            dict(urllib.parse.parse_qsl(url.query)),
            self.headers.get("Authorization", "").removeprefix("Bearer "),
            json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}"),
        )
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = do_PUT = respond

    def log_message(self, *_):
        pass
