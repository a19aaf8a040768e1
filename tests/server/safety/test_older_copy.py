import json


def test_an_older_copy_after_one_edit_in_brats_dialog_is_a_loss_and_no_rejection(news, front):
    client = front().client("annotator")
    older = news.ann("c/taught").read_bytes()
    edit = {"action": "createSpan", "collection": "/c/", "document": "taught", "protocol": "1"}
    assert (
        "exception" not in client.post("/ajax.cgi", data=edit | {"type": "Misc", "offsets": json.dumps([[0, 9]])}).json
    )
    news.ann("c/taught").write_bytes(older)
    status = news.status("c")
    assert "Human work vanished" in status["left_out"]["taught"]
    assert (status["gold"], status["decisions"]["rejected"]) == (0, 0)
