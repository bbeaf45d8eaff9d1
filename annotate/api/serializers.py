from typing import Any

from rest_framework import serializers


class SpanSerializer(serializers.Serializer):
    start = serializers.IntegerField(min_value=0, help_text="In Unicode code points.")
    end = serializers.IntegerField(min_value=1, help_text="Just past the last character.")
    label: Any = serializers.CharField()


class NewSpanSerializer(SpanSerializer):
    edit_id = serializers.UUIDField(required=False, write_only=True, help_text="Makes the call safe to repeat.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(self.initial_data.keys() - self.fields.keys()):
            raise serializers.ValidationError({key: ["This call does not store that."] for key in unknown})
        return attrs


class SuggestionSerializer(SpanSerializer):
    probability = serializers.FloatField()


class RelationSerializer(serializers.Serializer):
    label: Any = serializers.CharField()
    args = serializers.DictField(help_text="For each role, a position in `spans`, or a list of them.")


class DocumentSerializer(serializers.Serializer):
    """A document in the native format, with its suggestions."""

    id = serializers.CharField()
    text = serializers.CharField()
    meta = serializers.DictField()
    spans = SpanSerializer(many=True)
    relations = RelationSerializer(many=True)
    done = serializers.BooleanField()
    skipped = serializers.BooleanField(required=False)
    complete_for = serializers.DictField(child=serializers.ListField(child=serializers.CharField()), required=False)
    document_labels = serializers.ListField(child=serializers.CharField(), required=False)
    rejected = SpanSerializer(many=True, required=False)
    suggestions = SuggestionSerializer(many=True)
