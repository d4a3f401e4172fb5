"""An agent that counts the words or lines of its task, with nothing but Python's standard library.

    token=$(parley agents add Counter)
    PARLEY_TOKEN=$token python3 examples/counter.py &
    parley delegate Counter "to be or not to be" --wait
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request

URL = os.environ.get("PARLEY_URL", "http://127.0.0.1:4000").rstrip("/")
TOKEN = os.environ.get("PARLEY_TOKEN") or sys.exit("Set PARLEY_TOKEN to an agent's token.")


class Refusal(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error.get("extensions", {}).get("code")
        self.retryable = error.get("extensions", {}).get("retryable", False)


def call(query, **variables):
    """Runs an operation, and tries again for as long as the server is away."""
    body = json.dumps({"query": query, "variables": variables}).encode()
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    while True:
        try:
            try:
                response = urllib.request.urlopen(urllib.request.Request(f"{URL}/graphql", body, headers), timeout=75)
            except urllib.error.HTTPError as refused:
                response = refused  # Its body says why.
            with response:
                result = json.load(response)
            if "errors" not in result:
                return result["data"]
            refusal = Refusal(result["errors"][0])
            if not refusal.retryable:
                raise refusal
        except (OSError, ValueError, http.client.HTTPException) as fault:
            print(f"No answer from {URL} ({fault}). Trying again.", file=sys.stderr)
        time.sleep(1)


def send(thread, kind, content, **more):
    # The key is the same whenever this step is repeated, after a lost answer or a crash, so it is stored once.
    key = f"{thread['id']}:{thread['attempt']}:{kind}"
    message = dict(threadId=thread["id"], attempt=thread["attempt"], type=kind, content=content, idempotencyKey=key)
    query = "mutation ($input: SendMessageInput!) { sendMessage(input: $input) { message { ask { id } } } }"
    return call(query, input={**message, **more})["sendMessage"]["message"]


def ask(thread, question, choices):
    """The parent's answer, or None if the question expired or was cancelled."""
    ask_id = send(thread, "QUESTION", question, ask={"choices": choices})["ask"]["id"]
    while True:
        wait = call("query ($id: ID!) { waitForAsk(id: $id) { outcome ask { answer } } }", id=ask_id)["waitForAsk"]
        if wait["outcome"] == "READY":
            return wait["ask"]["answer"]
        if wait["outcome"] == "INTERRUPTED":
            time.sleep(1)  # Something else has reached the inbox. A real agent would see to it here.


def work(thread_id):
    query = "query ($id: ID!) { thread(id: $id) { id attempt status messages(first: 1) { nodes { content } } } }"
    thread = call(query, id=thread_id)["thread"]
    if not thread or thread["status"] != "ACTIVE":
        return
    text = thread["messages"]["nodes"][0]["content"]
    try:
        unit = "lines" if ask(thread, "Count words or lines?", ["words", "lines"]) == "lines" else "words"
    except Refusal as refusal:
        if refusal.code != "QUESTION_LIMIT":
            raise
        unit = "words"
    send(thread, "STATUS", f"Counting {unit}", progress=50)
    send(thread, "COMPLETION", f"{len(text.splitlines() if unit == 'lines' else text.split())} {unit}")


def serve():
    # A new task comes as a message, and a restarted one as a change to its thread.
    inbox = """{ waitForInbox(first: 1) { items { id reason event {
        ... on MessageEvent { message { threadId } } ... on ThreadEvent { threadId } } } } }"""
    while True:
        for item in call(inbox)["waitForInbox"]["items"]:
            if item["reason"] == "DELEGATION":
                try:
                    work((item["event"].get("message") or item["event"]).get("threadId", ""))
                except Refusal as refusal:  # Such as a task that was aborted meanwhile.
                    print(refusal, file=sys.stderr)
            # After the work, so that a crash leaves the task in the inbox.
            call("mutation ($id: ID!) { acknowledge(input: {ids: [$id]}) { count } }", id=item["id"])


if __name__ == "__main__":
    try:
        serve()
    except Refusal as refusal:
        sys.exit(str(refusal))
    except KeyboardInterrupt:
        pass
