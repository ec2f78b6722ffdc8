"""The optional areas of a plug-in: references, finalisers, explicit collection and heap usage."""

import pytest
from command import jmemcheck
from plugins import MODULES, build, check, having

WEAK = {"REF-01", "REF-02", "REF-05", "REF-06"}
FURTHER = {"REF-03", "REF-04", "REF-08", "FIN-01", "FIN-02", "FIN-03", "HEAP-08"}

END = "return &plugin;"


def changed(folder, changes):
    return build(folder, changes, "with_references.c")


def without(*members, flags="plugin.flags"):
    return {END: "".join(f"plugin.{member} = NULL;" for member in members) + f"plugin.flags = {flags}; {END}"}


@pytest.mark.parametrize("name", ["with_references", "boehm"])
def test_a_sound_collector_passes_every_area(tmp_path, name):
    process, results = check(tmp_path, f"plugin:{MODULES / name}.so", "--profile", "hotspot")
    assert process.returncode == 0, process.stdout
    assert having(results, "pass") >= WEAK | FURTHER


def test_weak_references_alone_get_the_checks_that_need_no_more(tmp_path):
    changes = without("add_finaliser", "run_finalisers", "heap_usage", flags="JMC_HEAP_LIMIT")
    changes["type->fields[count] ="] = "if (spec->strength % 2) abort(); type->fields[count] ="
    process, results = check(tmp_path, changed(tmp_path, changes))
    assert process.returncode == 0, process.stdout
    assert having(results, "pass") >= WEAK
    assert having(results, "unsupported") >= FURTHER


REFERENCES = ["new_reference", "get_referent", "clear_reference", "enqueue_reference", "poll_queue"]
HALF_GIVEN = {
    "references": (without("get_referent", "poll_queue"), "for references; set .get_referent, .poll_queue too"),
    "finalisers": (without("run_finalisers"), "for finalisers; set .run_finalisers too, or leave .add_finaliser NULL"),
    "a flag alone": (without(*REFERENCES), "JMC_SOFT_REFERENCES, which cannot be checked without weak references; set"),
    "finalisers alone": (without(*REFERENCES, flags="JMC_HEAP_LIMIT"), "without weak references; set .new_reference, "),
    "usage without a limit": (without(flags="0"), "add JMC_HEAP_LIMIT to .flags"),
}


@pytest.mark.parametrize("mistake", HALF_GIVEN)
def test_a_half_given_area_is_told_what_to_add(tmp_path, mistake):
    changes, advice = HALF_GIVEN[mistake]
    process = jmemcheck("run", "--target", changed(tmp_path, changes), cwd=tmp_path)
    assert process.returncode == 2
    assert advice in process.stderr


FAULTY = {
    "clears live referents": ({"part->referent = part->referent->copy;": "part->referent = NULL;"}, "REF-01"),
    "weak outlasts finaliser": ({"settle(JMC_WEAK);": ""}, "REF-02"),
    "soft never cleared": ({"collect_in_order(keeps_soft);": "collect_in_order(1);"}, "REF-03"),
    "phantom before finaliser": ({"settle(JMC_WEAK);": "settle(JMC_PHANTOM);"}, "REF-04"),
    "queue keeps one": ({"part->next = *part->queue;": ""}, "REF-05"),
    "enqueued again": ({"part->queue = NULL;": ""}, "REF-06"),
    "weak is soft": ({"strength_of(object) == JMC_SOFT": "(strength_of(object) + 1) / 2 == 1"}, "REF-08"),
    "finalises the living": ({"|= !entry->object->copy": "= 1"}, "FIN-01"),
    "finaliser sees a husk": ({"finalise(entry": "put_reference(entry->object, 3, NULL); finalise(entry"}, "FIN-02"),
    "a throw ends all": ({"finalise(entry": "static int threw; threw = threw || finalise(entry"}, "FIN-03"),
    "starts at its maximum": ({"half_bytes = options.initial_heap_bytes / 2;": ""}, "HEAP-08"),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_fault_is_reported_under_its_requirement(tmp_path, fault):
    changes, requirement = FAULTY[fault]
    process, results = check(tmp_path, changed(tmp_path, changes), "--only", requirement, "--profile", "hotspot")
    assert process.returncode == 1, process.stderr
    assert having(results, "fail", "timeout") == {requirement}


NONSENSE = {
    "poll_queue() returned an object that is no reference": {"  return reference;": "return *options.roots;"},
    "passed an object that add_finaliser() was not given": {"finalise(entry->object": "finalise(*options.roots"},
}


@pytest.mark.parametrize("advice", NONSENSE)
def test_a_wrong_object_is_not_read_as_a_reference_or_finalised(tmp_path, advice):
    trace = tmp_path / "wrong.trace"
    trace.write_text("jmemcheck-trace 1\nnew_array s0 int[] 1\nawait_finalisers\npoll_queue s1 1\n")
    process = jmemcheck("replay", trace, "--target", changed(tmp_path, NONSENSE[advice]))
    assert process.returncode == 1
    assert advice in process.stdout
