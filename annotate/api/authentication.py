from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotate.actions.accounts import note_use
from annotate.models import ApiToken, User
from annotate.models.accounts import digest_of


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.objects.select_related("user").filter(digest=digest_of(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("This token is not valid. Make one under Settings, or with `ieweb token USER`.")
        note_use(token)
        return token.user, token
