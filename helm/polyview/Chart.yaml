apiVersion: v2
name: polyview
description: Recognises human actions from several cameras or sensors at once
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
