from parley_hub import Host, Turn

host = Host()  # reads PARLEY_URL and PARLEY_TOKEN


@host.on_turn
def greet(task: Turn) -> str:
    answer = task.ask("In which language?", choices=["English", "French"]).answer
    task.status("Finding the words", progress=50)
    return f"{'Bonjour' if answer == 'French' else 'Hello'}, {task.content}!"


host.run()
