"""The files that each LMS would give the instructor of a synthetic term."""

import csv
import io
import zipfile
from datetime import timedelta

from tests.terms.model import DUE, RESUBMITTED, ZONES

MAXIMUM = 12


def local(term, time):
    return time + timedelta(hours=ZONES[term.zone])


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue().encode()


def participant(term, lesson, person):
    return 100 * (1 + term.lessons.index(lesson)) + person.number


def row_key(term, lesson, person):
    """The first cell of their row in an upload, or for Canvas the second."""
    return {
        "moodle": f"Participant {participant(term, lesson, person)}",
        "blackboard": person.login,
        "brightspace": f"#7000{person.number}",
    }.get(term.lms, f"4{person.number}")


def download(term, lesson, attempt, content):
    """As it was after everyone's first attempt (0) or their last (-1)."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for party in lesson.parties:
            file = party.attempts[attempt]
            saved = local(term, file.time).timetuple()[:6]
            for name, data in _entries(term, lesson, party, file, content(lesson, party, file)):
                archive.writestr(zipfile.ZipInfo(name, saved), data)
    return stream.getvalue()


def _entries(term, lesson, party, file, notebook):
    person, time, name = file.sender, local(term, file.time), f"{lesson.name}.ipynb"
    if term.lms == "canvas":
        who = party.group or " ".join(reversed(person.name.split()))
        who = "".join(letter for letter in who.lower() if letter.isalpha())
        serial = 1000 * (1 + term.lessons.index(lesson)) + file.signature
        yield f"{who}_{'LATE_' * (file.time > DUE)}4{person.number}_{serial}_{name}", notebook
    elif term.lms == "moodle":
        number = (
            7 + lesson.parties.index(party) if party.group else participant(term, lesson, person)
        )
        yield f"{party.group or person.name}_{number}_assignsubmission_file/{name}", notebook
    elif term.lms == "blackboard":
        attempt = f"Lab_{person.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        yield f"{attempt}_{name}", notebook
        yield f"{attempt}.txt", f"Name: {person.name} ({person.login})"
    elif term.lms == "brightspace":
        who = person.name + (f" 7000{person.number}" if term.has_student_numbers else "")
        yield f"55{person.number}-9 - {who} - {time:%b %d, %Y %I%M %p} - {name}", notebook
    else:
        yield f"{person.login}/{lesson.name}/{name}", notebook
        yield f"{person.login}/{lesson.name}/timestamp.txt", f"{file.time} UTC"


def gradebook(term, is_wrong=False):
    """A wrong one has two people's logins swapped. Plain folders are exported to Canvas."""
    logins = [person.login for person in term.people]
    logins[:2] = reversed(logins[:2]) if is_wrong and term.lms != "blackboard" else logins[:2]
    names = [lesson.name for lesson in term.lessons]
    people = [(p, *p.name.split(), login) for p, login in zip(term.people, logins, strict=True)]
    if term.lms == "blackboard":
        columns = [f"{name} [Total Pts: {MAXIMUM} Score] |{n}" for n, name in enumerate(names)]
        rows = [[login, last, first] for _, first, last, login in people]
        return as_csv([["Username", "Last Name", "First Name", *columns], *rows])
    if term.lms == "brightspace":
        columns = [f"{name} Points Grade <Numeric MaxPoints:{MAXIMUM}>" for name in names]
        rows = [[f"#7000{p.number}", f"#{login}", last, first] for p, first, last, login in people]
        return as_csv([["OrgDefinedId", "Username", "Last Name", "First Name", *columns], *rows])
    columns = [f"{name} ({n})" for n, name in enumerate(names)]
    points = ["Points Possible", "", "", "", *[MAXIMUM] * len(names)]
    rows = [[f"{last}, {first}", f"4{p.number}", login, "A"] for p, first, last, login in people]
    return as_csv([["Student", "ID", "SIS Login ID", "Section", *columns], points, *rows])


def _groups(term, lesson, moved):
    group = {person: party.group for party in lesson.parties for person in party.members}
    if moved:
        group[moved] = next(p.group for p in lesson.parties if moved not in p.members)
    return group


def groups(term, lesson, moved=None):
    rows = [[p.name, f"4{p.number}", name] for p, name in _groups(term, lesson, moved).items()]
    return as_csv([["name", "canvas_user_id", "group_name"], *rows])


def worksheet(term, lesson, attempt, moved=None):
    in_groups, group = bool(lesson.parties[0].group), _groups(term, lesson, moved)
    header = ["Identifier", "Full name", "Email address", "Status", *["Group"] * in_groups]
    rows = [[*header, "Grade", "Maximum Grade", "Last modified (submission)"]]
    for person in term.people:
        party = next((party for party in lesson.parties if person in party.members), None)
        status, time = _status(party, attempt) if party else ("No submission", None)
        who = row_key(term, lesson, person), person.name, f"{person.login}@example.org"
        modified = f"{local(term, time):%A, %d %B %Y, %I:%M %p}" if time else "-"
        rows.append([*who, status, *([group[person]] if in_groups else []), "", MAXIMUM, modified])
    return as_csv(rows)


def _status(party, attempt):
    time, state = party.attempts[attempt].time, party.in_moodle if attempt else ""
    if state == "reopened":
        return "Reopened - 3 days 2 hours late", DUE + timedelta(days=3, hours=2)
    if state == "extended":
        return "Submitted for grading - Extension granted until: 28 February 2026, 5:00 PM", time
    time = RESUBMITTED if state == "resubmitted" else time
    status = "Draft (not submitted)" if state == "draft" else "Submitted for grading"
    late = time - DUE
    hours, minutes = divmod(late.seconds // 60, 60)
    delay = f"{late.days} days {hours} hours" if late.days else f"{hours} hours {minutes} mins"
    return status + (f" - {delay} late" if time > DUE else ""), time
