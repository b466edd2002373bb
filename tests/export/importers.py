"""What each LMS does with an upload, written from its source code, or for two from its help pages.

Canvas: lib/gradebook_importer.rb, and app/models/submission.rb and abstract_assignment.rb.
Moodle: mod/assign/gradingtable.php, feedback/offline and feedback/file/importziplib.php.
"""

import csv
import io
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

TOTALS = r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"


def canvas_cells(upload):
    """Every cell that Canvas compares with its gradebook, by heading and user."""
    text = upload.decode("utf-8-sig")
    widths = {}
    for separator in ",;":
        first = {len(row) for row in csv.reader(text.splitlines()[:3], delimiter=separator)}
        widths[separator] = first.pop() if len(first) == 1 else 0
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=max(widths, key=widths.get))
    assert "Student" in header[0] and "ID" in header[1]
    columns = range(header.index("Section") + 1, len(header))
    students = [
        row
        for row in rows
        if "Points Possible" not in row[0] and "".join(row).replace("Manual Posting", "").strip()
    ]
    return {
        header[column]: {row[1]: row[column].replace(",", ".") for row in students}
        for column in columns
        if not re.search(TOTALS, header[column])
    }


def moodle_grades(upload, separator=",", grade="Grade", maximum=20):
    """The grades that an English site takes, by participant."""
    header, *rows = csv.reader(
        io.StringIO(upload.decode("utf-8-sig"), newline=""), delimiter=separator
    )
    assert all(len(row) == len(header) for row in rows)
    grades = {}
    for row in rows:
        # PHP reads a number up to the first character that can't be part of one.
        number = re.match(r"[\d.]+", row[header.index(grade)])
        if number and float(number[0]) <= maximum:
            grades[re.search(r"\d+", row[0])[0]] = float(number[0])
    return grades


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue().encode()


@dataclass
class CanvasCourse:
    names: dict  # by user id
    grades: dict  # by heading, then by user id: a number, "EX" or None
    groups: dict  # by heading, then by user id; empty unless it is a group assignment

    def gradebook(self):
        rows = [["Student", "ID", "SIS Login ID", "Section", *self.grades]]
        rows.append(["    Points Possible", "", "", "", *["10.00"] * len(self.grades)])
        for user, name in self.names.items():
            rows.append([name, user, f"u{user}", "A", *(own[user] for own in self.grades.values())])
        return as_csv(rows)

    def take(self, upload):
        """Each cell is set against the gradebook as it is now, and a blank clears a grade."""
        for heading, cells in canvas_cells(upload).items():
            grades, groups = self.grades[heading], self.groups[heading]
            for user, cell in cells.items():
                mates = [m for m in groups if groups[m] == groups.get(user) and grades[m] != "EX"]
                if cell == "EX":
                    grades[user] = cell
                else:
                    grades |= dict.fromkeys([user, *mates], float(cell) if cell else None)


MOODLE_HEADINGS = {
    "en": "Identifier|Full name|Status|Grade|Maximum Grade|Grade can be changed|"
    "Last modified (submission)|Online text|Last modified (grade)|Feedback comments",
    "de": "ID|Vollständiger Name|Status|Bewertung|Bestwertung|Bewertung kann geändert werden|"
    "Zuletzt geändert (Abgabe)|Texteingabe online|Zuletzt geändert (Bewertung)|Kommentar",
}
MOODLE_WORDS = {"en": ("Participant ", "No", "Yes"), "de": ("Teilnehmer/in", "Nein", "Ja")}
MOODLE_DATES = {"en": "%A, %d %B %Y, %I:%M %p", "de": "Montag, %d. Februar %Y, %H:%M"}


@dataclass
class MoodleGrade:
    grade: float | None = None
    comment: str = ""  # HTML
    locked: bool = False
    modified: datetime | None = field(default=None, compare=False)


@dataclass
class MoodleAssignment:
    names: dict  # by participant id
    grades: dict
    language: str
    skips_zero: bool  # as the newest source does

    def worksheet(self):
        """It rounds each grade, and strips each comment of its HTML."""
        (label, no, yes), date = MOODLE_WORDS[self.language], MOODLE_DATES[self.language]
        rows = [MOODLE_HEADINGS[self.language].split("|")]
        for number, own in self.grades.items():
            shown = "" if own.grade is None else f"{own.grade:.0f}"
            dates = "-", "", own.modified.strftime(date) if own.modified else "-"
            row = f"{label}{number}", self.names[number], "", shown, "10.00"
            rows.append([*row, no if own.locked else yes, *dates, re.sub("<.*?>", "", own.comment)])
        return as_csv(rows)

    def take(self, upload):
        who, _, _, grade, *_, modified, comment = MOODLE_HEADINGS[self.language].split("|")
        for row in csv.DictReader(io.StringIO(upload.decode(), newline="")):
            own = self.grades[row[who].removeprefix(MOODLE_WORDS[self.language][0])]
            try:
                seen = datetime.strptime(row[modified], MOODLE_DATES["en"])
            except ValueError:
                seen = datetime.min
            if own.modified and own.modified > seen + timedelta(minutes=1):
                continue
            new = float(row[grade]) if row[grade] else None
            if new is not None and new <= 10 and not own.locked and (new or not self.skips_zero):
                own.grade = new
            own.comment = row.get(comment, own.comment)


def canvas_addressee(name):
    """The user or anonymous id, and the attachment."""
    parts = [part for part in name.rpartition("/")[2].split("_") if part != "LATE"]
    if parts[0] == "anon":
        return parts[1], parts[2]
    return tuple([part for part in parts if part.isdigit()][:2])


def moodle_addressee(name):
    for part in name.split("/"):
        pieces = part.split("_", 4)
        if pieces[2:4] == ["assignsubmission", "file"] and pieces[1].isdigit():
            return pieces[1]
    return None
