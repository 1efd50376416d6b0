# shellcheck shell=sh
# Sourced by mvnw and bin/polyview. Exports the JAVA_HOME of a JDK 25, or prints installation advice and exits.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

if ! is_jdk_25 "${JAVA_HOME:-}"; then
  JAVA_HOME=
  javac_on_path=$(readlink -f "$(command -v javac)" 2>/dev/null || true)
  for jdk in "${javac_on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_jdk_25 "$jdk"; then
      JAVA_HOME=$jdk
      break
    fi
  done
fi
if [ -z "$JAVA_HOME" ]; then
  echo "Polyview needs JDK 25, and found none. Install it from https://adoptium.net, or set JAVA_HOME to it." >&2
  exit 1
fi
export JAVA_HOME
