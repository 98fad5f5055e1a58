import pytest

from jamtui.errors import JamError
from jamtui.sets.journal import JournalWriter, read_journal
from jamtui.sets.records import Bookmarked, SetStarted

RECORDS = [SetStarted(seed=1, version="0"), Bookmarked(label="café"), Bookmarked(label="two")]


@pytest.fixture
def journal(tmp_path):
    writer = JournalWriter(tmp_path / "set.jsonl")
    writer.write(RECORDS)
    writer.close()
    return writer.path


def test_cut_off_anywhere_it_opens_with_its_whole_records_and_can_be_resumed(journal):
    whole = journal.read_bytes()
    for length in range(whole.index(b"\n"), len(whole)):
        journal.write_bytes(whole[:length])
        kept = RECORDS[: whole[: length + 1].count(b"\n")]
        assert list(read_journal(journal)) == kept
        writer = JournalWriter(journal, resume=True)
        writer.write([Bookmarked()])
        writer.close()
        assert list(read_journal(journal)) == [*kept, Bookmarked()]


def test_crlf_a_byte_order_mark_and_unknown_types_change_nothing(journal):
    lines = journal.read_bytes().splitlines()
    lines.insert(1, b'{"type": "fireworks", "bar": "soon"}')
    journal.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*lines, b"", b""]))
    assert list(read_journal(journal)) == RECORDS


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"two"', b"2", "line 3 is damaged"),
        (b'"caf', b"\xff\x00", "line 2 is damaged"),
        (b'"format":1', b'"format":2', "format 2"),
        (b'"set"', b'"list"', "not a recorded set"),
    ],
)
def test_a_fault_is_named(journal, old, new, cause):
    journal.write_bytes(journal.read_bytes().replace(old, new))
    with pytest.raises(JamError, match=cause):
        list(read_journal(journal))


def test_what_a_full_disk_refused_is_written_once_there_is_room(journal):
    resource = pytest.importorskip("resource")
    writer, limits = JournalWriter(journal, resume=True), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (journal.stat().st_size + 10, limits[1]))
    try:
        writer.write([Bookmarked(label="while full")])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Not recording" in writer.trouble
    writer.write([Bookmarked(label="after")])
    writer.close()
    assert writer.trouble is None
    assert [record.label for record in list(read_journal(journal))[3:]] == ["while full", "after"]
