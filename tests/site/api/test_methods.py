from django.core.files.uploadedfile import SimpleUploadedFile

from tests.adverts import adverts, labelled, product
from tests.site.conftest import import_documents, work
from tests.site.test_wrappers import unlabelled


def test_rules_and_methods(caller, project, owner):
    call = caller(owner)
    import_documents(project, [*adverts(12)])
    call("post", "rules/learn/")
    call("post", "model/methods/")
    work()
    [rule] = [own for own in call("get", "rules/") if own["relation"]]

    call("patch", f"rules/{rule['id']}/", {"is_enabled": False})

    assert rule["pattern"].startswith("{rooms=ROOMS: ")
    assert rule | {"is_enabled": False} in call("get", "rules/")
    assert call("get", "model/methods/")[0]["result"]["gain"] == 0
    assert len(call("get", "records/?relation=flat").splitlines()) == 19
    assert (
        call("post", "term-tables/", {"file": SimpleUploadedFile("a.csv", b"loc,org\nA,B")}, as_form=True)["terms"] == 2
    )


def test_wrappers(caller, project, owner):
    call = caller(owner)
    import_documents(project, [labelled(product(0)), labelled(product(1)), unlabelled(product(2), "next")])
    call("put", "wrappers/", {"is_on": True})
    work()

    [site] = call("get", "wrappers/")["sites"]

    assert (site["records"], site["next"], list(site["rules"])) == (3, "next", ["NAME", "TOWN", "PRICE"])
    assert len(call("get", "records/?site=0").splitlines()) == 4
    call("get", "records/", status=400)
