openapi: 3.0.3
info:
  description: "Recognises human actions from several cameras or sensors at once.\
    \ Create a dataset, import recordings, evaluate, train a model, and classify."
  title: Polyview
  version: "1"
servers:
- url: /
security:
- apiKey: []
tags:
- description: API keys and the audit log
  name: Access
- description: Comparison of recipes and of view subsets
  name: Comparisons
- description: Labelled recordings
  name: Datasets
- description: "Deletion of a person's recordings, and of the models trained on them"
  name: Erasures
- description: Accuracy on unseen actors
  name: Evaluations
- description: "Background tasks: imports, training, evaluations, comparisons and\
    \ timelines"
  name: Jobs
- description: "Trained models, and their predictions"
  name: Models
- description: "Fusions of views, which models can share"
  name: Projections
paths:
  /v1/audit:
    get:
      operationId: listAuditEntries
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageAuditEntry"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List the modifying requests, newest first"
      tags:
      - Access
      x-scopes:
      - admin
  /v1/caller:
    get:
      operationId: getCaller
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Caller"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read the caller's permissions
      tags:
      - Access
      x-scopes: []
  /v1/caller/exchange:
    post:
      operationId: exchangeKey
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewKey"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Exchange a single-use secret for a permanent one
      tags:
      - Access
      x-scopes: []
  /v1/comparisons:
    get:
      operationId: listComparisons
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageComparisonSummary"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List comparisons, newest first"
      tags:
      - Comparisons
      x-scopes:
      - read
    post:
      operationId: createComparison
      parameters:
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ComparisonRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "Compare recipes, or subsets of views, on the same folds"
      tags:
      - Comparisons
      x-scopes:
      - write
  /v1/comparisons/{id}:
    delete:
      operationId: deleteComparison
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete a comparison with its candidates' evaluations
      tags:
      - Comparisons
      x-scopes:
      - write
    get:
      operationId: getComparison
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Comparison"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a comparison
      tags:
      - Comparisons
      x-scopes:
      - read
  /v1/datasets:
    get:
      operationId: listDatasets
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageDataset"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: List datasets by name
      tags:
      - Datasets
      x-scopes:
      - read
    post:
      operationId: createDataset
      parameters:
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatasetRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
          description: Created
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Create an empty dataset
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}:
    delete:
      description: "Projections, models and evaluations that were created from it\
        \ are not deleted."
      operationId: deleteDataset
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete a dataset with its recordings
      tags:
      - Datasets
      x-scopes:
      - write
    get:
      operationId: getDataset
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a dataset
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/edits:
    get:
      operationId: listEdits
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageEdit"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List the edits that can be undone, newest first"
      tags:
      - Datasets
      x-scopes:
      - read
    post:
      description: Existing models and reports are unaffected.
      operationId: editDataset
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/EditRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EditReport"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "Relabel sequences, rename an actor, or remove sequences"
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}/edits/{id}/undo:
    post:
      description: Restores each sequence's former label and actor. Sequences that
        were changed or removed after the edit are skipped.
      operationId: undoEdit
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EditUndoReport"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Undo an edit
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}/health:
    get:
      description: "Lists duplicates, missing views, constant clips, constant columns,\
        \ and labels with too few actors."
      operationId: getDatasetHealth
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a dataset's health report
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/imports:
    post:
      description: "The zip contains manifest.csv, with the columns sequence, actor,\
        \ label, view and file, and the files that it lists. With a pattern, no manifest\
        \ is needed. The import is atomic. The fields similarLabels, restoreActors\
        \ and create of importParts are also accepted as query parameters."
      operationId: importArchive
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Whether different files, label or actor may replace those of\
          \ an existing sequence with the same name"
        in: query
        name: replace
        required: false
        schema:
          type: boolean
          default: false
      - description: "Extracts each file's actor, label and view from its path, instead\
          \ of using a manifest"
        example: "{actor}/{label}_{take}_{view}.mp4"
        in: query
        name: pattern
        required: false
        schema:
          type: string
          nullable: true
      - description: "The frame labels that mark idle frames, which are not imported"
        in: query
        name: idle
        required: false
        schema:
          type: array
          items:
            type: string
          nullable: true
      - description: "Reports what would be imported, skipped and rejected, without\
          \ changing the dataset"
        in: query
        name: dryRun
        required: false
        schema:
          type: boolean
          default: false
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/zip:
            schema:
              type: string
              format: binary
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Import a zip of recordings
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}/imports/json:
    post:
      description: "After a dry run, the parts remain available."
      operationId: importParts
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ImportRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Import a zip that was uploaded in parts
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}/imports/{id}:
    get:
      operationId: getImport
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImportReport"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read an import's report
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/parts:
    get:
      operationId: listParts
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/ArchivePart"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: List the parts that have been uploaded
      tags:
      - Datasets
      x-scopes:
      - read
    post:
      description: "A part has at most 64 MB, and expires after a day. The dataset\
        \ need not exist yet."
      operationId: uploadPart
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ArchivePart"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Upload a part of a large archive
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}/playback:
    get:
      operationId: getPlayback
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: sequence
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Playback"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a sequence with its views' time ranges and sensor values
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/playback.mp4:
    get:
      operationId: getPlaybackVideo
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: sequence
        required: true
        schema:
          type: string
      - in: query
        name: view
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            video/mp4:
              schema:
                type: string
                format: binary
          description: The file
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read one view of a sequence as MP4
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/preview:
    get:
      operationId: getPreview
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: sequence
        required: true
        schema:
          type: string
      - in: query
        name: view
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Preview"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read the person's bounding box and landmarks in each frame of a clip
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/preview.png:
    get:
      description: "The skeleton is cyan, the bounding box is green, and the crop\
        \ window is amber."
      operationId: getPreviewImage
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: sequence
        required: true
        schema:
          type: string
      - in: query
        name: view
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            image/png:
              schema:
                type: string
                format: binary
          description: The file
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Draw the tracked person on eight frames of a clip
      tags:
      - Datasets
      x-scopes:
      - read
  /v1/datasets/{name}/sequences:
    get:
      operationId: listSequences
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: Filters by actor
        in: query
        name: actor
        required: false
        schema:
          type: string
          nullable: true
      - description: Filters by label
        in: query
        name: label
        required: false
        schema:
          type: string
          nullable: true
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageSequence"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: List a dataset's sequences by name
      tags:
      - Datasets
      x-scopes:
      - read
    post:
      description: "Send the fields name, actor and label, and a file for each view\
        \ in a part named after it: `curl -F name=actor-1-wave-3 -F actor=actor-1\
        \ -F label=wave -F front=@front.mp4`. The fields similarLabels and restoreActors\
        \ are as for uploadSequenceJson. Other fields are tags."
      operationId: uploadSequence
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Whether different files, label or actor may replace those of\
          \ an existing sequence with the same name"
        in: query
        name: replace
        required: false
        schema:
          type: boolean
          default: false
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: "#/components/schemas/SequenceForm"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImportReport"
          description: Created
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Upload one sequence
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/datasets/{name}/sequences/json:
    post:
      description: "For generated clients, which cannot send parts with arbitrary\
        \ names."
      operationId: uploadSequenceJson
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Whether different files, label or actor may replace those of\
          \ an existing sequence with the same name"
        in: query
        name: replace
        required: false
        schema:
          type: boolean
          default: false
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SequenceRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImportReport"
          description: Created
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Upload one sequence as JSON
      tags:
      - Datasets
      x-scopes:
      - write
  /v1/erasures:
    post:
      description: "Immediately deletes the actor's recordings and features, fails\
        \ the jobs that are reading the dataset, removes the actor's name from reports,\
        \ makes imports skip the actor, and lists the projections and models that\
        \ were trained on the actor."
      operationId: eraseActor
      parameters:
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ErasureRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Erasure"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Erase an actor from a dataset
      tags:
      - Erasures
      x-scopes:
      - admin
  /v1/erasures/{id}:
    get:
      operationId: getErasure
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Erasure"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read what remains after an erasure
      tags:
      - Erasures
      x-scopes:
      - admin
  /v1/erasures/{id}/learned:
    delete:
      description: The models' aliases and timelines are also deleted.
      operationId: deleteLearned
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Erasure"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete the projections and models that an erasure lists
      tags:
      - Erasures
      x-scopes:
      - admin
  /v1/evaluations:
    get:
      operationId: listEvaluations
      parameters:
      - description: Filters by dataset
        in: query
        name: dataset
        required: false
        schema:
          type: string
          nullable: true
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageEvaluationSummary"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List evaluations, newest first"
      tags:
      - Evaluations
      x-scopes:
      - read
    post:
      operationId: createEvaluation
      parameters:
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/EvaluationRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "Cross-validate a recipe, or score a stored model"
      tags:
      - Evaluations
      x-scopes:
      - write
  /v1/evaluations/{id}:
    delete:
      operationId: deleteEvaluation
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete an evaluation
      tags:
      - Evaluations
      x-scopes:
      - write
    get:
      operationId: getEvaluation
      parameters:
      - description: "The id of an evaluation, or DATASET@latest"
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Evaluation"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read an evaluation's report
      tags:
      - Evaluations
      x-scopes:
      - read
  /v1/evaluations/{id}/rows:
    get:
      operationId: getEvaluationRows
      parameters:
      - description: "The id of an evaluation, or DATASET@latest"
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Filters by scope: overall, actor, restart, label, confusion,\
          \ mistake or prediction"
        in: query
        name: scope
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/ReportRow"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a report as flat rows
      tags:
      - Evaluations
      x-scopes:
      - read
  /v1/evaluations/{id}/rows.csv:
    get:
      description: Text that a spreadsheet would interpret as a formula is prefixed
        with an apostrophe.
      operationId: getEvaluationCsv
      parameters:
      - description: "The id of an evaluation, or DATASET@latest"
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Filters by scope: overall, actor, restart, label, confusion,\
          \ mistake or prediction"
        in: query
        name: scope
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            text/csv;charset=UTF-8:
              schema:
                type: string
                format: binary
          description: The file
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read the same rows as CSV
      tags:
      - Evaluations
      x-scopes:
      - read
  /v1/jobs:
    get:
      operationId: listJobs
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageJob"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List jobs, newest first"
      tags:
      - Jobs
      x-scopes:
      - read
  /v1/jobs/{id}:
    get:
      operationId: getJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      - description: "Long polling: respond when the job finishes, or after this many\
          \ seconds (at most 300)"
        example: 30
        in: query
        name: wait
        required: false
        schema:
          type: number
          format: double
          default: 0.0
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "Read a job, or wait for it to finish"
      tags:
      - Jobs
      x-scopes:
      - predict
      - read
  /v1/jobs/{id}/cancel:
    post:
      description: A cancelled job stores no result. Cancelling a finished job has
        no effect.
      operationId: cancelJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Cancel a job
      tags:
      - Jobs
      x-scopes:
      - predict
      - write
  /v1/keys:
    get:
      operationId: listKeys
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageKey"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: List keys by name
      tags:
      - Access
      x-scopes:
      - admin
    post:
      operationId: createKey
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/KeyRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewKey"
          description: Created
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Create a key
      tags:
      - Access
      x-scopes:
      - admin
  /v1/keys/{name}:
    get:
      operationId: getKey
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Key"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "Read a key, without its secret"
      tags:
      - Access
      x-scopes:
      - admin
  /v1/keys/{name}/revoke:
    post:
      operationId: revokeKey
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Key"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Revoke a key
      tags:
      - Access
      x-scopes:
      - admin
  /v1/models:
    get:
      operationId: listModels
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageModel"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List the newest version of each model, by name"
      tags:
      - Models
      x-scopes:
      - read
    post:
      operationId: createModel
      parameters:
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ModelRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Train a model
      tags:
      - Models
      x-scopes:
      - write
  /v1/models/{name}:
    delete:
      operationId: deleteModel
      parameters:
      - description: "name deletes all versions, and name@version deletes one"
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete a model
      tags:
      - Models
      x-scopes:
      - write
    get:
      operationId: getModel
      parameters:
      - description: "name (the newest version), name@version or name@alias"
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Model"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a model
      tags:
      - Models
      x-scopes:
      - read
  /v1/models/{name}/aliases:
    get:
      operationId: listAliases
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/Alias"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: List a model's aliases
      tags:
      - Models
      x-scopes:
      - read
  /v1/models/{name}/aliases/{alias}:
    delete:
      operationId: deleteAlias
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: alias
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete an alias
      tags:
      - Models
      x-scopes:
      - write
    put:
      operationId: setAlias
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: alias
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AliasRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Alias"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Point an alias at a version
      tags:
      - Models
      x-scopes:
      - write
  /v1/models/{name}/file:
    get:
      description: The file contains frames of the training actors.
      operationId: exportModel
      parameters:
      - description: "name (the newest version), name@version or name@alias"
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: The file
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Export a model's file
      tags:
      - Models
      x-scopes:
      - read
    put:
      operationId: importModel
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/zip:
            schema:
              type: string
              format: binary
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Model"
          description: Created
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Import a model's file as the next version of a name
      tags:
      - Models
      x-scopes:
      - write
  /v1/models/{name}/predictions:
    post:
      description: "Send a file for one or more of the model's views, each in a part\
        \ named after it: `curl -F front=@front.mp4 -F side=@side.mp4`."
      operationId: predict
      parameters:
      - description: "name (the newest version), name@version or name@alias"
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: Whether to include the Viterbi path of hidden states
        in: query
        name: states
        required: false
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: "#/components/schemas/ViewsForm"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Prediction"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Classify one sequence
      tags:
      - Models
      x-scopes:
      - predict
  /v1/models/{name}/predictions/json:
    post:
      description: "For generated clients, which cannot send parts with arbitrary\
        \ names, and for in-memory samples."
      operationId: predictJson
      parameters:
      - description: "name (the newest version), name@version or name@alias"
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: Whether to include the Viterbi path of hidden states
        in: query
        name: states
        required: false
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PredictionRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Prediction"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Classify one sequence sent as JSON
      tags:
      - Models
      x-scopes:
      - predict
  /v1/models/{name}/timelines:
    post:
      description: Send files as for a prediction. They are deleted when the job finishes.
      operationId: createTimeline
      parameters:
      - description: "name (the newest version), name@version or name@alias"
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: "#/components/schemas/ViewsForm"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Find the actions in a long recording
      tags:
      - Models
      x-scopes:
      - predict
  /v1/models/{name}/timelines/json:
    post:
      operationId: createTimelineJson
      parameters:
      - description: "name (the newest version), name@version or name@alias"
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PredictionRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Find the actions in a long recording sent as JSON
      tags:
      - Models
      x-scopes:
      - predict
  /v1/models/{name}/timelines/{id}:
    get:
      operationId: getTimeline
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Timeline"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a timeline
      tags:
      - Models
      x-scopes:
      - predict
      - read
  /v1/models/{name}/timelines/{id}/segments.csv:
    get:
      operationId: getTimelineCsv
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            text/csv;charset=UTF-8:
              schema:
                type: string
                format: binary
          description: The file
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a timeline as CSV
      tags:
      - Models
      x-scopes:
      - predict
      - read
  /v1/models/{name}/timelines/{id}/segments.vtt:
    get:
      operationId: getTimelineVtt
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            text/vtt;charset=UTF-8:
              schema:
                type: string
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a timeline as WebVTT subtitles
      tags:
      - Models
      x-scopes:
      - predict
      - read
  /v1/models/{name}/versions:
    get:
      operationId: listModelVersions
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageModel"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: "List a model's versions, newest first"
      tags:
      - Models
      x-scopes:
      - read
  /v1/playback.mp4:
    post:
      description: Neither file is stored.
      operationId: convertVideo
      parameters:
      - example: take.mov
        in: query
        name: fileName
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        "200":
          content:
            video/mp4:
              schema:
                type: string
                format: binary
          description: The file
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Transcode a video to MP4 for browsers
      tags:
      - Datasets
      x-scopes:
      - predict
  /v1/projections:
    get:
      operationId: listProjections
      parameters:
      - description: Defaults to 100
        in: query
        name: pageSize
        required: false
        schema:
          type: integer
          format: int32
          maximum: 1000
          minimum: 1
          nullable: true
      - description: The nextPageToken of the previous page
        in: query
        name: pageToken
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageProjection"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: List projections by name
      tags:
      - Projections
      x-scopes:
      - read
    post:
      operationId: createProjection
      parameters:
      - description: "Repeating a request with the same key within a day returns the\
          \ first response, and creates nothing"
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ProjectionRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Fit a projection
      tags:
      - Projections
      x-scopes:
      - write
  /v1/projections/{name}:
    delete:
      description: "Models that were trained on it contain a copy, and are unaffected."
      operationId: deleteProjection
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Delete a projection
      tags:
      - Projections
      x-scopes:
      - write
    get:
      operationId: getProjection
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Projection"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a projection
      tags:
      - Projections
      x-scopes:
      - read
  /v1/projections/{name}/frames:
    get:
      operationId: getProjectionFrames
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FrameSample"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An error
      summary: Read a sample of labelled frames in the first three components
      tags:
      - Projections
      x-scopes:
      - read
components:
  schemas:
    ActorDifference:
      type: object
      properties:
        actor:
          type: string
        difference:
          type: number
          format: double
      required:
      - actor
      - difference
    ActorScore:
      type: object
      properties:
        accuracy:
          type: number
          format: double
        actor:
          type: string
        best:
          type: number
          format: double
        frameAccuracy:
          type: number
          format: double
          nullable: true
        meanRecall:
          type: number
          format: double
          nullable: true
        median:
          type: number
          format: double
        restarts:
          type: array
          items:
            type: number
            format: double
        segmentF1:
          type: number
          format: double
          nullable: true
        sequenceCount:
          type: integer
          format: int32
        worst:
          type: number
          format: double
      required:
      - accuracy
      - actor
      - best
      - median
      - restarts
      - sequenceCount
      - worst
    Alias:
      type: object
      properties:
        alias:
          type: string
          example: live
        version:
          type: integer
          format: int32
          example: 3
      required:
      - alias
      - version
    AliasRequest:
      type: object
      properties:
        version:
          type: integer
          format: int32
          example: 3
      required:
      - version
    ArchivePart:
      type: object
      properties:
        sha256:
          type: string
      required:
      - sha256
    AuditEntry:
      type: object
      properties:
        at:
          type: string
          format: date-time
        caller:
          type: string
          example: key:kiosk
        made:
          type: string
          description: The path of the created resource
          nullable: true
        operation:
          type: string
          example: createModel
        path:
          type: string
          example: /v1/models
        requestId:
          type: string
        status:
          type: integer
          format: int32
          description: "The HTTP status. Null while the request runs, or if the service\
            \ stopped before responding"
          nullable: true
      required:
      - at
      - caller
      - operation
      - path
      - requestId
    AxisGroup:
      type: object
      properties:
        columns:
          type: array
          items:
            type: integer
            format: int32
        kind:
          type: string
          enum:
          - vector
          - point
      required:
      - columns
      - kind
    Bandwidth:
      type: object
      properties:
        relative:
          type: boolean
        sigma:
          type: number
          format: double
      required:
      - relative
      - sigma
    Caller:
      type: object
      description: The authenticated caller and its permissions
      properties:
        datasets:
          type: array
          items:
            type: string
        models:
          type: array
          items:
            type: string
        name:
          type: string
          description: "first-key, key:NAME or oidc:SUBJECT"
          example: key:kiosk
        requestsPerSecond:
          type: integer
          format: int32
        scopes:
          type: array
          items:
            type: string
            enum:
            - predict
            - read
            - write
            - admin
        tied:
          type: boolean
          description: True if access is restricted to the listed datasets and models
      required:
      - datasets
      - models
      - name
      - requestsPerSecond
      - scopes
      - tied
    CandidateRequest:
      type: object
      description: The first is the baseline
      properties:
        name:
          type: string
          description: Defaults to the candidate's position and preset
          nullable: true
        recipe:
          allOf:
          - $ref: "#/components/schemas/RecipeRequest"
          nullable: true
    Clip:
      type: object
      description: One view of a sequence
      properties:
        boxes:
          allOf:
          - $ref: "#/components/schemas/KeptFile"
          nullable: true
        deadColumns:
          type: array
          description: "The table columns that are constant or empty, by name or 1-based\
            \ number"
          items:
            type: string
            description: "The table columns that are constant or empty, by name or\
              \ 1-based number"
        fileName:
          type: string
          example: wave_3_front.mp4
        frames:
          type: integer
          format: int32
          description: "The frame count of the clip, before resampling"
          example: 60
        mask:
          allOf:
          - $ref: "#/components/schemas/Mask"
          nullable: true
        missingCells:
          type: integer
          format: int32
          description: Table cells in the file that were empty or not numeric
        personNotFound:
          type: boolean
          description: Whether the clip is a video of full frames in which no person
            was found
        sha256:
          type: string
          description: The SHA-256 hash of the file
        span:
          $ref: "#/components/schemas/Span"
        still:
          type: boolean
          description: Whether every frame is the same
      required:
      - deadColumns
      - fileName
      - frames
      - missingCells
      - personNotFound
      - sha256
      - span
      - still
    Columns:
      type: object
      properties:
        count:
          type: integer
          format: int32
        kind:
          type: string
          enum:
          - video
          - table
        names:
          type: array
          items:
            type: string
      required:
      - count
      - kind
      - names
    Comparison:
      type: object
      description: Several recipes on the same folds
      properties:
        baseline:
          type: string
          description: The name of the candidate that differences are relative to
        candidates:
          type: array
          description: "Sorted by descending accuracy, then by ascending view count"
          items:
            $ref: "#/components/schemas/Standing"
        createdAt:
          type: string
          format: date-time
        id:
          type: string
          format: uuid
        protocol:
          $ref: "#/components/schemas/Protocol"
        restarts:
          type: integer
          format: int32
        seed:
          type: integer
          format: int64
        source:
          $ref: "#/components/schemas/Snapshot"
      required:
      - baseline
      - candidates
      - createdAt
      - id
      - protocol
      - restarts
      - seed
      - source
    ComparisonRequest:
      type: object
      description: Specify either candidates or viewSubsets
      example:
        dataset: exercises
        candidates:
        - recipe:
            preset: cca
        - recipe:
            preset: kcca
      properties:
        candidates:
          type: array
          description: The first is the baseline
          items:
            $ref: "#/components/schemas/CandidateRequest"
          maxItems: 128
          minItems: 2
          nullable: true
        dataset:
          type: string
        excludeActors:
          type: array
          items:
            type: string
          nullable: true
        protocol:
          allOf:
          - $ref: "#/components/schemas/ProtocolRequest"
          nullable: true
        restarts:
          type: integer
          format: int32
          description: Defaults to 1
          maximum: 100
          minimum: 1
          nullable: true
        seed:
          type: integer
          format: int64
          description: Defaults to 0
          nullable: true
        select:
          allOf:
          - $ref: "#/components/schemas/Selection"
          nullable: true
        viewSubsets:
          allOf:
          - $ref: "#/components/schemas/ViewSubsets"
          nullable: true
      required:
      - dataset
    ComparisonSummary:
      type: object
      properties:
        best:
          type: string
          description: The name of the best candidate
        createdAt:
          type: string
          format: date-time
        dataset:
          type: string
          example: exercises
        id:
          type: string
          format: uuid
      required:
      - best
      - createdAt
      - dataset
      - id
    Confusion:
      type: object
      description: "A row for each true label and a column for each predicted one,\
        \ summed over restarts"
      properties:
        counts:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int32
        labels:
          type: array
          items:
            type: string
      required:
      - counts
      - labels
    Coverage:
      type: object
      properties:
        accuracy:
          type: number
          format: double
        answered:
          type: number
          format: double
        leastProbability:
          type: number
          format: double
      required:
      - accuracy
      - answered
      - leastProbability
    Dataset:
      type: object
      properties:
        actors:
          type: array
          example:
          - actor-1
          - actor-2
          items:
            type: string
            example: "[\"actor-1\",\"actor-2\"]"
        createdAt:
          type: string
          format: date-time
        keepOriginals:
          type: boolean
          description: Whether uploaded files are stored in addition to their features
        labels:
          type: array
          example:
          - squat
          - wave
          items:
            type: string
            example: "[\"squat\",\"wave\"]"
        name:
          type: string
          example: exercises
        revision:
          type: integer
          format: int64
          description: Incremented by each change
          example: 1
        sequenceCount:
          type: integer
          format: int32
          example: 72
        viewColumns:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Columns"
          description: The kind and columns of each view
        views:
          type: array
          example:
          - front
          - side
          items:
            type: string
            example: "[\"front\",\"side\"]"
      required:
      - actors
      - createdAt
      - keepOriginals
      - labels
      - name
      - revision
      - sequenceCount
      - viewColumns
      - views
    DatasetRequest:
      type: object
      properties:
        keepOriginals:
          type: boolean
          description: Whether to store the uploaded files in addition to their features.
            Defaults to true
          nullable: true
        name:
          type: string
          example: exercises
          pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
      required:
      - name
    DeadColumn:
      type: object
      description: A table column that is constant or empty throughout a recording
      properties:
        always:
          type: boolean
          description: True if this applies to every recording of the view
        column:
          type: string
          description: "The column's name, or its 1-based number"
        sequences:
          type: array
          items:
            type: string
        view:
          type: string
      required:
      - always
      - column
      - sequences
      - view
    Difference:
      type: object
      description: "The accuracy minus the baseline's, paired by actor, with a 95%\
        \ confidence interval"
      properties:
        actors:
          type: array
          items:
            $ref: "#/components/schemas/ActorDifference"
        clear:
          type: boolean
        interval:
          allOf:
          - $ref: "#/components/schemas/Interval"
          nullable: true
        mean:
          type: number
          format: double
      required:
      - actors
      - clear
      - mean
    Duplicate:
      type: object
      description: "Two sequences that contain the same recording, in any number format\
        \ or encoding"
      properties:
        otherActor:
          type: boolean
          description: "If true, a fold that tests one of them does not train on the\
            \ other"
        otherLabel:
          type: boolean
        sameAs:
          type: string
        sequence:
          type: string
        view:
          type: string
      required:
      - otherActor
      - otherLabel
      - sameAs
      - sequence
      - view
    Edit:
      type: object
      description: A change of label or actor that can be undone
      properties:
        actor:
          type: string
          description: "The new actor, or null if no restorable sequence had another"
          nullable: true
        changed:
          type: integer
          format: int32
          description: The number of sequences that the edit changed
          example: 12
        id:
          type: string
          format: uuid
        label:
          type: string
          description: "The new label, or null if no restorable sequence had another"
          example: wave
          nullable: true
        restorable:
          type: integer
          format: int32
          description: The number of those that have not been changed or removed since
          example: 12
        revision:
          type: integer
          format: int64
          description: The dataset's revision after the edit
          example: 2
      required:
      - changed
      - id
      - restorable
      - revision
    EditReport:
      type: object
      properties:
        changed:
          type: integer
          format: int32
          example: 12
        dataset:
          type: string
          example: exercises
        id:
          type: string
          format: uuid
          description: "The id with which to undo the edit. Null for a removal, a\
            \ dry run, or an edit that changed nothing"
          nullable: true
        removed:
          type: integer
          format: int32
        revision:
          type: integer
          format: int64
          description: The dataset's revision after the edit. A dry run does not change
            it
          example: 2
      required:
      - changed
      - dataset
      - removed
      - revision
    EditRequest:
      type: object
      description: "Selects sequences by name, by filter or by both, and changes or\
        \ removes them"
      example:
        select:
          labels:
          - waving
        label: wave
      properties:
        actor:
          type: string
          description: "The new actor. If the dataset already has this actor, the\
            \ sequences are merged into it"
          nullable: true
        dryRun:
          type: boolean
          description: "If true, the response has the counts, and nothing is changed"
          nullable: true
        expectedRevision:
          type: integer
          format: int64
          description: "If the dataset has another revision, the edit is rejected\
            \ with a 409. Send the revision of a dry run to change exactly the sequences\
            \ that it counted"
          nullable: true
        label:
          type: string
          description: The new label
          nullable: true
        remove:
          type: boolean
          description: "If true, the sequences are removed"
          nullable: true
        select:
          allOf:
          - $ref: "#/components/schemas/Selection"
          nullable: true
        sequences:
          type: array
          items:
            type: string
          maxItems: 2147483647
          minItems: 1
          nullable: true
        similarLabels:
          type: string
          description: "Whether a new label that differs from another only in case\
            \ or spacing is merged with it or kept. Without it, the label is rejected"
          enum:
          - merge
          - keep
          - null
          nullable: true
    EditUndoReport:
      type: object
      properties:
        dataset:
          type: string
          example: exercises
        restored:
          type: integer
          format: int32
          description: The number of sequences that have their former label and actor
            again
          example: 12
        revision:
          type: integer
          format: int64
          description: The dataset's revision after the undo
          example: 3
        skipped:
          type: integer
          format: int32
          description: "The number of sequences that were changed or removed after\
            \ the edit, and are left as they are"
      required:
      - dataset
      - restored
      - revision
      - skipped
    Erasure:
      type: object
      description: "An erasure. It omits the actor's name, and its lists reflect the\
        \ current state"
      properties:
        dataset:
          type: string
          example: exercises
        filesHeldBy:
          type: array
          description: "Sequences in any dataset that still reference the actor's\
            \ files, which prevents their deletion"
          items:
            type: string
            description: "Sequences in any dataset that still reference the actor's\
              \ files, which prevents their deletion"
        id:
          type: string
          format: uuid
          description: Null in a dry run
          nullable: true
        models:
          type: array
          description: The model versions that were trained on the actor
          example:
          - coach@1
          items:
            type: string
            description: The model versions that were trained on the actor
            example: "[\"coach@1\"]"
        projections:
          type: array
          description: The projections that were fitted on the actor
          items:
            type: string
            description: The projections that were fitted on the actor
        sequences:
          type: integer
          format: int32
          description: The number of deleted sequences
          example: 12
      required:
      - dataset
      - filesHeldBy
      - models
      - projections
      - sequences
    ErasureRequest:
      type: object
      example:
        dataset: exercises
        actor: actor-3
      properties:
        actor:
          type: string
        dataset:
          type: string
        dryRun:
          type: boolean
          description: "If true, returns the same report without deleting anything"
          nullable: true
      required:
      - actor
      - dataset
    Evaluation:
      type: object
      description: "The performance of a recipe on unseen actors, or of a stored model\
        \ on a dataset"
      properties:
        accuracy:
          type: number
          format: double
          description: "The fraction of sequences that were classified correctly,\
            \ averaged over restarts"
          example: 0.96
        actors:
          type: array
          items:
            $ref: "#/components/schemas/ActorScore"
        balancedAccuracy:
          type: number
          format: double
          description: The mean of the labels' recalls
          example: 0.96
        best:
          type: number
          format: double
          description: "The accuracy with each actor's best restart. It is selected\
            \ on test data, so it is optimistic"
          example: 0.97
        confusion:
          $ref: "#/components/schemas/Confusion"
        createdAt:
          type: string
          format: date-time
        folds:
          type: array
          items:
            $ref: "#/components/schemas/FoldSummary"
        frameAccuracy:
          type: number
          format: double
          description: The fraction of labelled time that the timelines label correctly.
            Null unless the task is timeline
          example: 0.93
          nullable: true
        gate:
          allOf:
          - $ref: "#/components/schemas/Verdict"
          nullable: true
        id:
          type: string
          format: uuid
        interval:
          allOf:
          - $ref: "#/components/schemas/Interval"
          nullable: true
        labels:
          type: array
          items:
            $ref: "#/components/schemas/LabelScore"
        logLoss:
          type: number
          format: double
          description: The mean negative natural logarithm of the true label's probability
          example: 0.2
        macroF1:
          type: number
          format: double
          example: 0.96
        meanRecall:
          type: number
          format: double
          description: The mean of the labels' frame recalls. Null unless the task
            is timeline
          example: 0.9
          nullable: true
        median:
          type: number
          format: double
          description: The accuracy with each actor's median restart
          example: 0.96
        mistakes:
          type: array
          description: "The misclassified sequences, most frequent first"
          items:
            $ref: "#/components/schemas/Mistake"
        model:
          type: string
          description: The stored model that was scored
          example: coach@3
          nullable: true
        predictions:
          type: array
          items:
            $ref: "#/components/schemas/SequenceResult"
        protocol:
          allOf:
          - $ref: "#/components/schemas/Protocol"
          nullable: true
        recipe:
          $ref: "#/components/schemas/Recipe"
        recordings:
          type: array
          description: The true and the predicted segments of each test recording.
            Empty unless the task is timeline
          items:
            $ref: "#/components/schemas/RecordingTimeline"
        reliability:
          $ref: "#/components/schemas/Reliability"
        restarts:
          type: integer
          format: int32
        seed:
          type: integer
          format: int64
        seen:
          allOf:
          - $ref: "#/components/schemas/Seen"
          nullable: true
        segmentF1:
          type: number
          format: double
          description: The F1 score of segments at an intersection over union of 0.5.
            Null unless the task is timeline
          example: 0.92
          nullable: true
        source:
          $ref: "#/components/schemas/Snapshot"
        task:
          type: string
          enum:
          - classification
          - timeline
        testViews:
          type: array
          items:
            type: string
        warnings:
          type: array
          description: Threats to the validity of the metrics
          items:
            type: string
            description: Threats to the validity of the metrics
        worst:
          type: number
          format: double
          description: The accuracy with each actor's worst restart
          example: 0.95
      required:
      - accuracy
      - actors
      - balancedAccuracy
      - best
      - confusion
      - createdAt
      - folds
      - id
      - labels
      - logLoss
      - macroF1
      - median
      - mistakes
      - predictions
      - recipe
      - recordings
      - reliability
      - restarts
      - seed
      - source
      - task
      - testViews
      - warnings
      - worst
    EvaluationRequest:
      type: object
      example:
        dataset: exercises
        recipe:
          preset: kcca
      properties:
        dataset:
          type: string
        excludeActors:
          type: array
          items:
            type: string
          nullable: true
        gate:
          allOf:
          - $ref: "#/components/schemas/Gate"
          nullable: true
        model:
          type: string
          description: "A stored model to score, instead of training a recipe"
          nullable: true
        protocol:
          allOf:
          - $ref: "#/components/schemas/ProtocolRequest"
          nullable: true
        recipe:
          allOf:
          - $ref: "#/components/schemas/RecipeRequest"
          nullable: true
        restarts:
          type: integer
          format: int32
          description: The number of random initialisations of each fold's HCRF. Defaults
            to 1
          maximum: 100
          minimum: 1
          nullable: true
        seed:
          type: integer
          format: int64
          description: Defaults to 0
          nullable: true
        select:
          allOf:
          - $ref: "#/components/schemas/Selection"
          nullable: true
        task:
          type: string
          description: timeline also segments the whole recordings of the test sequences.
            Defaults to classification
          enum:
          - classification
          - timeline
          - null
          nullable: true
        testViews:
          type: array
          description: The subset of the training views to test on
          items:
            type: string
            description: The subset of the training views to test on
          maxItems: 2147483647
          minItems: 1
          nullable: true
      required:
      - dataset
    EvaluationSummary:
      type: object
      properties:
        accuracy:
          type: number
          format: double
          example: 0.96
        createdAt:
          type: string
          format: date-time
        dataset:
          type: string
          example: exercises
        frameAccuracy:
          type: number
          format: double
          description: Null unless the task is timeline
          nullable: true
        id:
          type: string
          format: uuid
        meanRecall:
          type: number
          format: double
          description: Null unless the task is timeline
          nullable: true
        model:
          type: string
          description: The stored model that was scored
          nullable: true
        passed:
          type: boolean
          description: Null without a gate
          nullable: true
        preset:
          type: string
          example: kcca
        revision:
          type: integer
          format: int64
          description: The dataset's revision
        segmentF1:
          type: number
          format: double
          description: Null unless the task is timeline
          nullable: true
        task:
          type: string
          enum:
          - classification
          - timeline
      required:
      - accuracy
      - createdAt
      - dataset
      - id
      - preset
      - revision
      - task
    FileContent:
      type: object
      description: "A table of the person's bounding box in each frame, used instead\
        \ of automatic tracking"
      properties:
        contentBase64:
          type: string
        fileName:
          type: string
          example: front_mask.npy
      required:
      - contentBase64
      - fileName
    FoldSummary:
      type: object
      properties:
        components:
          type: integer
          format: int32
        name:
          type: string
        sequenceCount:
          type: integer
          format: int32
      required:
      - components
      - name
      - sequenceCount
    FrameSample:
      type: object
      description: "The first three fused components of some training frames, for\
        \ a scatter plot"
      properties:
        frames:
          type: array
          items:
            $ref: "#/components/schemas/SampledFrame"
      required:
      - frames
    FusionSettings:
      type: object
      properties:
        bandwidth:
          $ref: "#/components/schemas/Bandwidth"
        components:
          type: integer
          format: int32
        kappa:
          type: number
          format: double
          nullable: true
        landmarks:
          type: integer
          format: int32
        method:
          type: string
          enum:
          - pca
          - cca
          - kcca
        ridge:
          type: number
          format: double
      required:
      - bandwidth
      - components
      - landmarks
      - method
      - ridge
    Gate:
      type: object
      description: "The minimum metrics for an evaluation to pass, as fractions"
      example:
        accuracy: 0.9
        worstActor: 0.8
      properties:
        accuracy:
          type: number
          format: double
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
        balancedAccuracy:
          type: number
          format: double
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
        frameAccuracy:
          type: number
          format: double
          description: For task timeline
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
        macroF1:
          type: number
          format: double
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
        meanRecall:
          type: number
          format: double
          description: For task timeline
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
        segmentF1:
          type: number
          format: double
          description: For task timeline
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
        worstActor:
          type: number
          format: double
          description: The minimum for each actor's accuracy
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0
          nullable: true
    HcrfSettings:
      type: object
      properties:
        batchSize:
          type: integer
          format: int32
        decay:
          type: number
          format: double
        epochs:
          type: integer
          format: int32
        learningRate:
          type: number
          format: double
        minSteps:
          type: integer
          format: int32
        optimiser:
          type: string
          enum:
          - adam
          - sgd
          - lbfgs
        penalty:
          type: number
          format: double
        privateStates:
          type: integer
          format: int32
          nullable: true
        sharpness:
          type: number
          format: double
        states:
          type: integer
          format: int32
          nullable: true
        statesPerLabel:
          type: integer
          format: int32
          nullable: true
      required:
      - batchSize
      - decay
      - epochs
      - learningRate
      - minSteps
      - optimiser
      - penalty
      - sharpness
    Health:
      type: object
      description: Potential data quality problems. All lists are empty for a healthy
        dataset
      properties:
        dataset:
          type: string
          example: exercises
        deadColumns:
          type: array
          items:
            $ref: "#/components/schemas/DeadColumn"
        duplicates:
          type: array
          items:
            $ref: "#/components/schemas/Duplicate"
        missingViews:
          type: array
          description: "For each view, the sequences that lack it"
          items:
            $ref: "#/components/schemas/ViewFault"
        personNotFound:
          type: array
          description: "For each video view that shows a person in at least half of\
            \ its clips, the sequences in which none was found"
          items:
            $ref: "#/components/schemas/ViewFault"
        rareLabels:
          type: array
          description: "Labels with fewer than three actors, whose accuracy on unseen\
            \ actors is unreliable"
          items:
            $ref: "#/components/schemas/RareLabel"
        revision:
          type: integer
          format: int64
          example: 1
        similarLabels:
          type: array
          description: Groups of labels that differ only in case or spacing
          items:
            type: array
            description: Groups of labels that differ only in case or spacing
            items:
              type: string
              description: Groups of labels that differ only in case or spacing
        stillClips:
          type: array
          description: "For each view, the sequences in which all frames are equal"
          items:
            $ref: "#/components/schemas/ViewFault"
      required:
      - dataset
      - deadColumns
      - duplicates
      - missingViews
      - personNotFound
      - rareLabels
      - revision
      - similarLabels
      - stillClips
    ImportReport:
      type: object
      description: The result of an upload or import
      properties:
        added:
          type: integer
          format: int32
          description: New sequences
          example: 72
        changed:
          type: integer
          format: int32
          description: "Sequences that gained a view or a tag, or were replaced"
        dataset:
          type: string
          example: exercises
        dryRun:
          type: boolean
          description: "If true, the dataset is unchanged, and the counts describe\
            \ what an import would do"
        erased:
          type: integer
          format: int32
          description: "Sequences that were not imported, because their actor has\
            \ been erased from the dataset"
        missingCells:
          type: integer
          format: int64
          description: "Table cells that were empty or not numeric, and are interpolated"
        problems:
          type: array
          description: "In a dry run: the errors for which the import would be rejected"
          items:
            type: string
            description: "In a dry run: the errors for which the import would be rejected"
        removed:
          type: integer
          format: int32
          description: "Sequences that were deleted, because the new frame labels\
            \ of their recording no longer produce them"
        revision:
          type: integer
          format: int64
          description: The dataset's revision after the import
          example: 1
        sequences:
          type: array
          description: "In a dry run: the sequences that could be read, up to 10,000"
          items:
            $ref: "#/components/schemas/PlannedSequence"
        skipped:
          type: integer
          format: int32
          description: Sequences that were already stored
        unusedFiles:
          type: array
          description: "The archive's files that no manifest row or pattern refers\
            \ to, up to 1,000"
          items:
            type: string
            description: "The archive's files that no manifest row or pattern refers\
              \ to, up to 1,000"
        warnings:
          type: array
          description: "Potential problems, such as one clip under two actors"
          items:
            type: string
            description: "Potential problems, such as one clip under two actors"
      required:
      - added
      - changed
      - dataset
      - dryRun
      - erased
      - missingCells
      - problems
      - removed
      - revision
      - sequences
      - skipped
      - unusedFiles
      - warnings
    ImportRequest:
      type: object
      description: Fields without a description are as for importArchive
      properties:
        create:
          type: boolean
          description: Whether a successful import creates the dataset if it does
            not exist
          nullable: true
        dryRun:
          type: boolean
          nullable: true
        idle:
          type: array
          items:
            type: string
          nullable: true
        parts:
          type: array
          description: "The SHA-256 hash of each part, in order"
          items:
            type: string
            description: "The SHA-256 hash of each part, in order"
          maxItems: 10000
          minItems: 0
        pattern:
          type: string
          nullable: true
        replace:
          type: boolean
          nullable: true
        restoreActors:
          type: array
          description: "Erased actors to accept again, in this and later imports.\
            \ Requires the scope admin"
          items:
            type: string
            description: "Erased actors to accept again, in this and later imports.\
              \ Requires the scope admin"
          nullable: true
        similarLabels:
          type: string
          description: "Whether labels that differ only in case or spacing are one\
            \ label or several. Without it, they are rejected"
          enum:
          - merge
          - keep
          - null
          nullable: true
      required:
      - parts
    Interval:
      type: object
      description: The 95% confidence interval of the accuracy on unseen actors. Null
        if only one actor was tested
      properties:
        high:
          type: number
          format: double
        low:
          type: number
          format: double
      required:
      - high
      - low
    Job:
      type: object
      properties:
        caller:
          type: string
          description: The caller that submitted the job
          example: first-key
        createdAt:
          type: string
          format: date-time
        dataset:
          type: string
          example: exercises
          nullable: true
        error:
          allOf:
          - $ref: "#/components/schemas/Problem"
          nullable: true
        finishedAt:
          type: string
          format: date-time
          nullable: true
        id:
          type: string
          format: uuid
        kind:
          type: string
          description: "import, projection, model, evaluation, comparison or timeline"
          example: model
        model:
          type: string
          example: coach
          nullable: true
        progress:
          type: number
          format: double
          description: "The completed fraction, from 0 to 1"
          example: 0.4
        result:
          type: string
          description: The path of the resource that the job created
          example: /v1/models/coach@1
          nullable: true
        resultId:
          type: string
          example: coach@1
          nullable: true
        state:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
      required:
      - caller
      - createdAt
      - id
      - kind
      - progress
      - state
    KeptFile:
      type: object
      properties:
        fileName:
          type: string
          example: wave_3_front_boxes.csv
        sha256:
          type: string
      required:
      - fileName
      - sha256
    Key:
      type: object
      properties:
        createdAt:
          type: string
          format: date-time
        datasets:
          type: array
          items:
            type: string
          nullable: true
        expiresAt:
          type: string
          format: date-time
          nullable: true
        models:
          type: array
          items:
            type: string
          nullable: true
        name:
          type: string
          example: kiosk
        once:
          type: boolean
          description: True if the secret is single-use and has not been exchanged
            yet
        requestsPerSecond:
          type: integer
          format: int32
          nullable: true
        revokedAt:
          type: string
          format: date-time
          nullable: true
        scopes:
          type: array
          items:
            type: string
            enum:
            - predict
            - read
            - write
            - admin
      required:
      - createdAt
      - name
      - once
      - scopes
    KeyRequest:
      type: object
      example:
        name: kiosk
        scopes:
        - predict
        models:
        - coach
      properties:
        datasets:
          type: array
          description: "If datasets or models is set, the key can access only those\
            \ listed"
          items:
            type: string
            description: "If datasets or models is set, the key can access only those\
              \ listed"
            pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
          maxItems: 1000
          minItems: 0
          nullable: true
        expiresAt:
          type: string
          format: date-time
          nullable: true
        models:
          type: array
          items:
            type: string
            pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
          maxItems: 1000
          minItems: 0
          nullable: true
        name:
          type: string
          description: "Unique, even among revoked keys"
          pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
        once:
          type: boolean
          description: "If true, the secret can only be exchanged, once, as for a\
            \ sign-in link"
          nullable: true
        requestsPerSecond:
          type: integer
          format: int32
          description: The rate limit on each instance. Defaults to the service's
            limit
          maximum: 1000000
          minimum: 1
          nullable: true
        scopes:
          type: array
          items:
            type: string
            enum:
            - predict
            - read
            - write
            - admin
          minItems: 1
      required:
      - name
      - scopes
    LabelScore:
      type: object
      properties:
        f1:
          type: number
          format: double
        frameRecall:
          type: number
          format: double
          nullable: true
        label:
          type: string
        precision:
          type: number
          format: double
          nullable: true
        recall:
          type: number
          format: double
        sequenceCount:
          type: integer
          format: int32
      required:
      - f1
      - label
      - recall
      - sequenceCount
    Layout:
      type: object
      description: "Each view's kind, columns and rate"
      properties:
        rate:
          type: number
          format: double
        views:
          type: array
          items:
            $ref: "#/components/schemas/View"
      required:
      - rate
      - views
    Mask:
      type: object
      properties:
        fileName:
          type: string
          example: wave_3_front_mask.npy
        sha256:
          type: string
          description: The SHA-256 hash of the file
      required:
      - fileName
      - sha256
    Mistake:
      type: object
      description: "The misclassified sequences, most frequent first"
      properties:
        actor:
          type: string
        label:
          type: string
        predicted:
          type: string
        probability:
          type: number
          format: double
        restarts:
          type: integer
          format: int32
        sequence:
          type: string
      required:
      - actor
      - label
      - predicted
      - probability
      - restarts
      - sequence
    Model:
      type: object
      description: One immutable version of a model
      properties:
        actors:
          type: array
          description: The actors that the classifiers were trained on
          items:
            type: string
            description: The actors that the classifiers were trained on
        components:
          type: integer
          format: int32
          example: 150
        createdAt:
          type: string
          format: date-time
        importedBy:
          type: string
          description: "The caller that imported the model, or null if it was trained\
            \ by this service"
          nullable: true
        labels:
          type: array
          items:
            type: string
        layout:
          $ref: "#/components/schemas/Layout"
        name:
          type: string
          example: coach
        nonZeroWeightCount:
          type: integer
          format: int32
          description: The number of nonzero weights after the L1 penalty
        projection:
          type: string
          description: "The stored projection that it was trained on, if any"
          nullable: true
        provenance:
          $ref: "#/components/schemas/Provenance"
        recipe:
          $ref: "#/components/schemas/Recipe"
        seed:
          type: integer
          format: int64
        sha256:
          type: string
          description: The SHA-256 hash of the model file
        source:
          $ref: "#/components/schemas/Snapshot"
        states:
          type: integer
          format: int32
          description: The number of hidden states
          example: 18
        survivingComponents:
          type: array
          description: The 0-based indices of the fused components that have a nonzero
            weight
          items:
            type: integer
            format: int32
            description: The 0-based indices of the fused components that have a nonzero
              weight
        survivingStates:
          type: array
          description: The 0-based indices of the hidden states that have a nonzero
            weight for some label
          items:
            type: integer
            format: int32
            description: The 0-based indices of the hidden states that have a nonzero
              weight for some label
        version:
          type: integer
          format: int32
          example: 1
        views:
          type: array
          items:
            type: string
        warnings:
          type: array
          items:
            type: string
        weightCount:
          type: integer
          format: int32
      required:
      - actors
      - components
      - createdAt
      - labels
      - layout
      - name
      - nonZeroWeightCount
      - provenance
      - recipe
      - seed
      - sha256
      - source
      - states
      - survivingComponents
      - survivingStates
      - version
      - views
      - warnings
      - weightCount
    ModelRequest:
      type: object
      example:
        name: coach
        dataset: exercises
      properties:
        dataset:
          type: string
        excludeActors:
          type: array
          items:
            type: string
          nullable: true
        name:
          type: string
          description: Reusing a name adds a version
          pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
        projection:
          type: string
          description: A stored projection to use instead of fitting one
          nullable: true
          pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
        recipe:
          allOf:
          - $ref: "#/components/schemas/RecipeRequest"
          nullable: true
        seed:
          type: integer
          format: int64
          description: Defaults to 0
          nullable: true
        select:
          allOf:
          - $ref: "#/components/schemas/Selection"
          nullable: true
      required:
      - dataset
      - name
    NewKey:
      type: object
      properties:
        key:
          $ref: "#/components/schemas/Key"
        secret:
          type: string
          description: Returned only in this response
      required:
      - key
      - secret
    PageAuditEntry:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/AuditEntry"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageComparisonSummary:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ComparisonSummary"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageDataset:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Dataset"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageEdit:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Edit"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageEvaluationSummary:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/EvaluationSummary"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageJob:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Job"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageKey:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Key"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageModel:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Model"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageProjection:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Projection"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PageSequence:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Sequence"
        nextPageToken:
          type: string
          description: "The pageToken of the next page, or null on the last page"
          nullable: true
      required:
      - items
    PlannedSequence:
      type: object
      description: "In a dry run: the sequences that could be read, up to 10,000"
      properties:
        actor:
          type: string
        files:
          type: object
          additionalProperties:
            type: string
            description: Each view's file
          description: Each view's file
        label:
          type: string
        name:
          type: string
        outcome:
          type: string
          description: "added, changed or skipped"
          example: added
      required:
      - actor
      - files
      - label
      - name
      - outcome
    Playback:
      type: object
      description: "A sequence's views on a common clock, aligned as for a model"
      properties:
        seconds:
          type: number
          format: double
        sequence:
          $ref: "#/components/schemas/Sequence"
        views:
          type: array
          items:
            $ref: "#/components/schemas/PlayedView"
      required:
      - seconds
      - sequence
      - views
    PlayedView:
      type: object
      properties:
        endSeconds:
          type: number
          format: double
        kind:
          type: string
          enum:
          - video
          - table
        name:
          type: string
        startSeconds:
          type: number
          format: double
        traces:
          type: array
          description: The first 64 columns of a table
          items:
            $ref: "#/components/schemas/Trace"
      required:
      - endSeconds
      - kind
      - name
      - startSeconds
      - traces
    Point:
      type: object
      description: The position of each of the preview's landmarkNames. Null if no
        pose is found
      properties:
        x:
          type: number
          format: double
        "y":
          type: number
          format: double
      required:
      - x
      - "y"
    Prediction:
      type: object
      properties:
        familiarity:
          type: number
          format: double
          description: "The novelty p-value: the fraction of held-out training sequences\
            \ that match their label no better than this one. Null if recipe.detectors\
            \ is 0"
          example: 0.6
          nullable: true
        label:
          type: string
          description: The most probable label
          example: wave
        model:
          type: string
          example: coach
        probabilities:
          type: object
          additionalProperties:
            type: number
            format: double
            description: "The probability of each label, in descending order"
          description: "The probability of each label, in descending order"
          example:
            clap: 0.03
            wave: 0.97
        repetitionSeconds:
          type: array
          description: "The time at which each repetition ends, in seconds since the\
            \ first frame, or null if the action does not repeat"
          example:
          - 0.72
          - 1.48
          - 2.2
          items:
            type: number
            format: double
            description: "The time at which each repetition ends, in seconds since\
              \ the first frame, or null if the action does not repeat"
          nullable: true
        repetitions:
          type: integer
          format: int32
          description: "The number of repetitions, or null if the action does not\
            \ repeat"
          example: 3
          nullable: true
        states:
          type: array
          description: "If requested: the most probable hidden state of each fused\
            \ frame, given the label"
          items:
            type: integer
            format: int32
            description: "If requested: the most probable hidden state of each fused\
              \ frame, given the label"
          nullable: true
        unknown:
          type: boolean
          description: True if the label is unreliable
        unknownReason:
          type: string
          description: "Why the label is unreliable: no-person, no-motion, too-short,\
            \ out-of-range, novel or low-confidence. More reasons may be added"
          example: novel
          nullable: true
        version:
          type: integer
          format: int32
          example: 1
        views:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/ViewUse"
          description: Each of the model's views
      required:
      - label
      - model
      - probabilities
      - unknown
      - version
      - views
    PredictionRequest:
      type: object
      example:
        views:
        - name: wrist
          columns:
          - x
          - "y"
          frames:
          - - 0.1
            - 0.5
          - - 0.2
            - 0.4
          - - 0.4
            - 0.1
      properties:
        views:
          type: array
          items:
            $ref: "#/components/schemas/ViewContent"
      required:
      - views
    Preview:
      type: object
      description: "The tracked person in each frame. Coordinates are fractions of\
        \ the frame's width and height, from the top left"
      properties:
        bones:
          type: array
          description: "The lines of the skeleton, as pairs of landmark indices"
          items:
            type: array
            description: "The lines of the skeleton, as pairs of landmark indices"
            items:
              type: integer
              format: int32
              description: "The lines of the skeleton, as pairs of landmark indices"
        frames:
          type: array
          items:
            $ref: "#/components/schemas/PreviewFrame"
        height:
          type: integer
          format: int32
          example: 720
        landmarkNames:
          type: array
          description: Names such as left-wrist
          items:
            type: string
            description: Names such as left-wrist
        width:
          type: integer
          format: int32
          example: 1280
      required:
      - bones
      - frames
      - height
      - landmarkNames
      - width
    PreviewFrame:
      type: object
      properties:
        body:
          allOf:
          - $ref: "#/components/schemas/Rect"
          nullable: true
        frame:
          type: integer
          format: int64
          description: The 0-based frame number in the file
        landmarks:
          type: array
          description: The position of each of the preview's landmarkNames. Null if
            no pose is found
          items:
            $ref: "#/components/schemas/Point"
          nullable: true
        seconds:
          type: number
          format: double
        window:
          $ref: "#/components/schemas/Rect"
      required:
      - frame
      - seconds
      - window
    Problem:
      type: object
      description: An error in the format of RFC 9457
      properties:
        causes:
          type: array
          description: "The individual errors, up to 1,000"
          items:
            type: string
            description: "The individual errors, up to 1,000"
        detail:
          type: string
          example: "manifest.csv, line 7: the archive has no file 'clips/wave_3.mp4'"
        status:
          type: integer
          format: int32
          example: 422
        title:
          type: string
          example: Unprocessable Content
      required:
      - causes
      - detail
      - status
      - title
    Projection:
      type: object
      description: A learned fusion of views
      properties:
        actors:
          type: array
          description: The actors that it was fitted on
          items:
            type: string
            description: The actors that it was fitted on
        components:
          type: integer
          format: int32
          description: Fewer than the recipe's if the data's rank is lower
          example: 150
        correlations:
          type: array
          description: Each component's mean correlation between pairs of views. Empty
            for PCA or a single view
          items:
            type: number
            format: double
            description: Each component's mean correlation between pairs of views.
              Empty for PCA or a single view
        createdAt:
          type: string
          format: date-time
        eigenvalues:
          type: array
          description: "The eigenvalue of each component, in descending order. For\
            \ CCA of two views, 1 + the canonical correlation"
          items:
            type: number
            format: float
            description: "The eigenvalue of each component, in descending order. For\
              \ CCA of two views, 1 + the canonical correlation"
        name:
          type: string
          example: three-cameras
        recipe:
          $ref: "#/components/schemas/Recipe"
        seed:
          type: integer
          format: int64
        source:
          $ref: "#/components/schemas/Snapshot"
        views:
          type: array
          items:
            type: string
      required:
      - actors
      - components
      - correlations
      - createdAt
      - eigenvalues
      - name
      - recipe
      - seed
      - source
      - views
    ProjectionRequest:
      type: object
      example:
        name: three-cameras
        dataset: exercises
        recipe:
          preset: cca
      properties:
        dataset:
          type: string
        excludeActors:
          type: array
          items:
            type: string
          nullable: true
        name:
          type: string
          pattern: "[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
        recipe:
          allOf:
          - $ref: "#/components/schemas/RecipeRequest"
          nullable: true
        seed:
          type: integer
          format: int64
          description: Defaults to 0
          nullable: true
        select:
          allOf:
          - $ref: "#/components/schemas/Selection"
          nullable: true
      required:
      - dataset
      - name
    Protocol:
      type: object
      description: Null if a stored model was scored
      properties:
        folds:
          type: integer
          format: int32
          nullable: true
        shareActors:
          type: boolean
        tag:
          type: string
          nullable: true
        testActors:
          type: array
          items:
            type: string
          nullable: true
      required:
      - shareActors
    ProtocolRequest:
      type: object
      description: "How sequences are split, by one of folds, testActors and tag.\
        \ Defaults to leave-one-actor-out"
      example:
        folds: 5
      properties:
        folds:
          type: integer
          format: int32
          description: "Splits the actors into this many groups, and holds out each\
            \ group"
          minimum: 2
          nullable: true
        shareActors:
          type: boolean
          description: "With tag: whether a fold may train on its test actors' sequences\
            \ with other tag values. Defaults to false"
          nullable: true
        tag:
          type: string
          description: "Holds out each value of this tag, such as a site or a day"
          nullable: true
        testActors:
          type: array
          description: "Tests on these actors, and trains on the rest"
          items:
            type: string
            description: "Tests on these actors, and trains on the rest"
          maxItems: 2147483647
          minItems: 1
          nullable: true
    Provenance:
      type: object
      description: "The origin of a model, which its file records"
      properties:
        job:
          type: string
          format: uuid
        release:
          type: string
          description: Polyview's version
          example: 0.1.0
        trainedAt:
          type: string
          format: date-time
        trainedBy:
          type: string
          example: key:trainer
      required:
      - job
      - release
      - trainedAt
      - trainedBy
    RareLabel:
      type: object
      description: "Labels with fewer than three actors, whose accuracy on unseen\
        \ actors is unreliable"
      properties:
        actors:
          type: array
          items:
            type: string
        label:
          type: string
      required:
      - actors
      - label
    Recipe:
      type: object
      properties:
        classifier:
          $ref: "#/components/schemas/HcrfSettings"
        descriptors:
          type: object
          additionalProperties:
            type: string
            enum:
            - motion-grid
            - pose
            - radial
            - sensor-context
            - multi-scale
            - as-given
        detectors:
          type: integer
          format: int32
        frames:
          type: integer
          format: int32
          nullable: true
        fusion:
          $ref: "#/components/schemas/FusionSettings"
        maskedViews:
          type: array
          items:
            type: string
          uniqueItems: true
        preset:
          type: string
          enum:
          - default
          - cca
          - kcca
          - paper-pca
          - paper-cca
          - paper-kcca
        rates:
          type: object
          additionalProperties:
            type: number
            format: double
      required:
      - classifier
      - descriptors
      - detectors
      - fusion
      - maskedViews
      - preset
      - rates
    RecipeRequest:
      type: object
      description: "A preset, with optional overrides"
      example:
        preset: kcca
      properties:
        absoluteBandwidth:
          type: number
          format: double
          description: "The kernel's sigma, in the descriptor's own units"
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1000000
          minimum: 0.000001
          nullable: true
        bandwidth:
          type: number
          format: double
          description: "The kernel's sigma, as a multiple of each view's median distance"
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 100
          minimum: 0.01
          nullable: true
        batchSize:
          type: integer
          format: int32
          maximum: 10000
          minimum: 1
          nullable: true
        components:
          type: integer
          format: int32
          description: The maximum number of fused components
          maximum: 1000
          minimum: 1
          nullable: true
        decay:
          type: number
          format: double
          description: The factor on sgd's learning rate after each epoch
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0.1
          nullable: true
        descriptor:
          type: object
          description: "motion-grid, pose or radial for video, and multi-scale, sensor-context\
            \ or as-given for tables: one name, or an object with a name for each\
            \ view"
          nullable: true
        detectors:
          type: integer
          format: int32
          description: "Scales the number of random units of each per-view classifier.\
            \ With 0, only the HCRF is used"
          maximum: 2048
          minimum: 0
          nullable: true
        epochs:
          type: integer
          format: int32
          description: "The number of epochs, or for lbfgs the maximum number of iterations"
          maximum: 5000
          minimum: 1
          nullable: true
        frames:
          type: integer
          format: int32
          description: Longer sequences are subsampled to this many frames for fusion
            and the HCRF
          maximum: 1000000
          minimum: 2
          nullable: true
        fusion:
          type: string
          enum:
          - pca
          - cca
          - kcca
          - null
          nullable: true
        kappa:
          type: number
          format: double
          description: "Kernel CCA's regulariser of Bach and Jordan, used instead\
            \ of ridge"
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 10
          minimum: 0.000001
          nullable: true
        l1:
          type: number
          format: double
          description: The weight of the L1 penalty of adam and sgd
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1000
          minimum: 0
          nullable: true
        l2:
          type: number
          format: double
          description: The weight of the L2 penalty of lbfgs
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1000
          minimum: 0.0001
          nullable: true
        landmarks:
          type: integer
          format: int32
          description: The rank of each view's kernel approximation
          maximum: 4000
          minimum: 2
          nullable: true
        learningRate:
          type: number
          format: double
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1
          minimum: 0.00001
          nullable: true
        optimiser:
          type: string
          description: An optimiser other than the preset's also replaces the defaults
            of the classifier settings
          enum:
          - adam
          - sgd
          - lbfgs
          - null
          nullable: true
        preset:
          type: string
          enum:
          - default
          - cca
          - kcca
          - paper-pca
          - paper-cca
          - paper-kcca
          - null
          nullable: true
        privateStates:
          type: integer
          format: int32
          description: "The number of hidden states that each label has for itself,\
            \ initialised from its sequences"
          maximum: 16
          minimum: 1
          nullable: true
        rates:
          type: object
          additionalProperties:
            type: number
            format: double
            description: The frames per second of each view whose files have no timestamps
          description: The frames per second of each view whose files have no timestamps
          example:
            wrist: 50
          nullable: true
        ridge:
          type: number
          format: double
          description: "CCA's ridge, as a fraction of each view's mean eigenvalue"
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 1000
          minimum: 0.001
          nullable: true
        sharpness:
          type: number
          format: double
          description: Label scores are multiplied by sharpness divided by the frame
            count; 0 disables this
          exclusiveMaximum: false
          exclusiveMinimum: false
          maximum: 100
          minimum: 0
          nullable: true
        states:
          type: integer
          format: int32
          description: The number of randomly initialised hidden states
          maximum: 127
          minimum: 1
          nullable: true
        statesPerLabel:
          type: integer
          format: int32
          description: The number of shared hidden states that are initialised from
            each label's sequences
          maximum: 16
          minimum: 1
          nullable: true
        views:
          type: array
          description: The views to use. Defaults to all
          items:
            type: string
            description: The views to use. Defaults to all
          maxItems: 2147483647
          minItems: 1
          nullable: true
    RecordingTimeline:
      type: object
      description: The true and the predicted segments of each test recording. Empty
        unless the task is timeline
      properties:
        actor:
          type: string
        frameAccuracy:
          type: number
          format: double
          nullable: true
        predictedSegments:
          type: array
          items:
            $ref: "#/components/schemas/Segment"
        seconds:
          type: number
          format: double
        trueSegments:
          type: array
          items:
            $ref: "#/components/schemas/TrueSegment"
        warnings:
          type: array
          items:
            type: string
      required:
      - actor
      - predictedSegments
      - seconds
      - trueSegments
      - warnings
    Rect:
      type: object
      description: The crop that the descriptor receives
      properties:
        bottom:
          type: number
          format: double
        left:
          type: number
          format: double
        right:
          type: number
          format: double
        top:
          type: number
          format: double
      required:
      - bottom
      - left
      - right
      - top
    Reliability:
      type: object
      description: The calibration of the probabilities and of unknown
      properties:
        calibrationError:
          type: number
          format: double
        coverage:
          type: array
          items:
            $ref: "#/components/schemas/Coverage"
        knownAccuracy:
          type: number
          format: double
          nullable: true
        unknownShare:
          type: number
          format: double
      required:
      - calibrationError
      - coverage
      - unknownShare
    ReportRow:
      type: object
      description: One metric of a report. Fields that do not apply to its scope are
        null
      properties:
        actor:
          type: string
          nullable: true
        label:
          type: string
          nullable: true
        metric:
          type: string
          example: accuracy
        predicted:
          type: string
          nullable: true
        restart:
          type: integer
          format: int32
          nullable: true
        scope:
          type: string
          enum:
          - overall
          - actor
          - restart
          - label
          - confusion
          - mistake
          - prediction
        sequence:
          type: string
          nullable: true
        value:
          type: number
          format: double
          example: 0.96
      required:
      - metric
      - scope
      - value
    SampledFrame:
      type: object
      properties:
        actor:
          type: string
        components:
          type: array
          example:
          - 1.2
          - -0.4
          - 0.1
          items:
            type: number
            format: float
        frame:
          type: integer
          format: int32
          description: The 0-based index among the sequence's fused frames
        label:
          type: string
        sequence:
          type: string
      required:
      - actor
      - components
      - frame
      - label
      - sequence
    Seen:
      type: object
      description: The test data that a stored model or its projection was trained
        on
      properties:
        actors:
          type: array
          items:
            type: string
        sequences:
          type: array
          description: "The test sequences that contain a training recording, under\
            \ any name"
          items:
            type: string
            description: "The test sequences that contain a training recording, under\
              \ any name"
      required:
      - actors
      - sequences
    Segment:
      type: object
      properties:
        endSeconds:
          type: number
          format: double
        label:
          type: string
        probability:
          type: number
          format: double
        repetitionSeconds:
          type: array
          items:
            type: number
            format: double
          nullable: true
        repetitions:
          type: integer
          format: int32
          nullable: true
        startSeconds:
          type: number
          format: double
      required:
      - endSeconds
      - label
      - probability
      - startSeconds
    Selection:
      type: object
      description: Selects the sequences that match all of the specified fields
      properties:
        actors:
          type: array
          items:
            type: string
          maxItems: 2147483647
          minItems: 1
          nullable: true
        labels:
          type: array
          items:
            type: string
          maxItems: 2147483647
          minItems: 1
          nullable: true
        tags:
          type: object
          additionalProperties:
            type: array
            description: "For each tag, the accepted values"
            example:
              visit:
              - "1"
              - "2"
            items:
              type: string
              description: "For each tag, the accepted values"
              example: "{\"visit\":[\"1\",\"2\"]}"
          description: "For each tag, the accepted values"
          example:
            visit:
            - "1"
            - "2"
          nullable: true
    Sequence:
      type: object
      description: One performance of one action by one actor
      properties:
        actor:
          type: string
          example: actor-1
        label:
          type: string
          example: wave
        name:
          type: string
          example: actor-1-wave-3
        tags:
          type: object
          additionalProperties:
            type: string
        views:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Clip"
      required:
      - actor
      - label
      - name
      - tags
      - views
    SequenceForm:
      type: object
      additionalProperties:
        type: string
        format: binary
      description: "A file for each view, in a part named after the view"
      properties:
        actor:
          type: string
          example: actor-1
        label:
          type: string
          example: wave
        name:
          type: string
          example: actor-1-wave-3
      required:
      - actor
      - label
      - name
    SequenceRequest:
      type: object
      properties:
        actor:
          type: string
          example: actor-1
        label:
          type: string
          example: wave
        name:
          type: string
          example: actor-1-wave-3
        restoreActors:
          type: array
          description: "Erased actors to accept again, in this and later imports.\
            \ Requires the scope admin"
          items:
            type: string
            description: "Erased actors to accept again, in this and later imports.\
              \ Requires the scope admin"
          nullable: true
        similarLabels:
          type: string
          description: "Whether labels that differ only in case or spacing are one\
            \ label or several. Without it, they are rejected"
          enum:
          - merge
          - keep
          - null
          nullable: true
        tags:
          type: object
          additionalProperties:
            type: string
          nullable: true
        views:
          type: array
          items:
            $ref: "#/components/schemas/ViewContent"
      required:
      - actor
      - label
      - name
      - views
    SequenceResult:
      type: object
      properties:
        actor:
          type: string
        familiarity:
          type: number
          format: double
          nullable: true
        label:
          type: string
        labelProbability:
          type: number
          format: double
        predicted:
          type: string
        probability:
          type: number
          format: double
        restart:
          type: integer
          format: int32
        sequence:
          type: string
        unknown:
          type: boolean
      required:
      - actor
      - label
      - labelProbability
      - predicted
      - probability
      - restart
      - sequence
      - unknown
    Snapshot:
      type: object
      description: "The sequences that a job uses: a filtered subset of a dataset,\
        \ at the revision when the job was submitted"
      properties:
        dataset:
          type: string
          example: exercises
        datasetId:
          type: string
          format: uuid
          description: Distinguishes the dataset from a later one with the same name
        excludeActors:
          type: array
          items:
            type: string
        revision:
          type: integer
          format: int64
          example: 1
        select:
          $ref: "#/components/schemas/Selection"
      required:
      - dataset
      - datasetId
      - excludeActors
      - revision
      - select
    Span:
      type: object
      properties:
        end:
          type: number
          format: double
          nullable: true
        offset:
          type: number
          format: double
          nullable: true
        rate:
          type: number
          format: double
          nullable: true
        start:
          type: number
          format: double
          nullable: true
    Standing:
      type: object
      description: "Sorted by descending accuracy, then by ascending view count"
      properties:
        accuracy:
          type: number
          format: double
          example: 0.96
        best:
          type: number
          format: double
        difference:
          $ref: "#/components/schemas/Difference"
        evaluation:
          type: string
          description: The path of the candidate's evaluation report
        interval:
          allOf:
          - $ref: "#/components/schemas/Interval"
          nullable: true
        median:
          type: number
          format: double
        name:
          type: string
        views:
          type: array
          items:
            type: string
        warnings:
          type: array
          items:
            type: string
        worst:
          type: number
          format: double
      required:
      - accuracy
      - best
      - difference
      - evaluation
      - median
      - name
      - views
      - warnings
      - worst
    Timeline:
      type: object
      description: The actions in a long recording. Idle intervals and unknown actions
        have no segment
      properties:
        id:
          type: string
          format: uuid
        model:
          type: string
          example: coach
        seconds:
          type: number
          format: double
          description: The recording's duration
          example: 600
        segments:
          type: array
          items:
            $ref: "#/components/schemas/Segment"
        version:
          type: integer
          format: int32
          example: 1
        warnings:
          type: array
          description: One for each view that is out of range in most of the recording
          items:
            type: string
            description: One for each view that is out of range in most of the recording
      required:
      - id
      - model
      - seconds
      - segments
      - version
      - warnings
    Trace:
      type: object
      description: The first 64 columns of a table
      properties:
        column:
          type: string
        values:
          type: array
          description: Up to 400 evenly spaced samples. Empty if the column has no
            values
          items:
            type: number
            format: double
            description: Up to 400 evenly spaced samples. Empty if the column has
              no values
      required:
      - column
      - values
    TrueSegment:
      type: object
      properties:
        endSeconds:
          type: number
          format: double
        label:
          type: string
        sequence:
          type: string
        startSeconds:
          type: number
          format: double
      required:
      - endSeconds
      - label
      - sequence
      - startSeconds
    Verdict:
      type: object
      properties:
        passed:
          type: boolean
        reasons:
          type: array
          description: The reasons for failure
          items:
            type: string
            description: The reasons for failure
        thresholds:
          $ref: "#/components/schemas/Gate"
      required:
      - passed
      - reasons
      - thresholds
    View:
      type: object
      properties:
        axisGroups:
          type: array
          items:
            $ref: "#/components/schemas/AxisGroup"
        columns:
          $ref: "#/components/schemas/Columns"
        descriptor:
          type: string
          enum:
          - motion-grid
          - pose
          - radial
          - sensor-context
          - multi-scale
          - as-given
        ignoredColumns:
          type: array
          items:
            type: string
        name:
          type: string
        rate:
          type: number
          format: double
        timed:
          type: boolean
      required:
      - axisGroups
      - columns
      - descriptor
      - ignoredColumns
      - name
      - rate
      - timed
    ViewContent:
      type: object
      description: "A view's recording: either a file, or a table's frames as arrays\
        \ of numbers"
      properties:
        boxes:
          allOf:
          - $ref: "#/components/schemas/FileContent"
          nullable: true
        columns:
          type: array
          description: The column names of frames
          items:
            type: string
            description: The column names of frames
          nullable: true
        contentBase64:
          type: string
          example: eCx5CjAuMSwwLjUKMC4yLDAuNAo=
          nullable: true
        fileName:
          type: string
          description: The extension determines the format
          example: wrist.csv
          nullable: true
        frames:
          type: array
          description: "A list of values for each frame, with null where one is missing"
          items:
            type: array
            description: "A list of values for each frame, with null where one is\
              \ missing"
            items:
              type: number
              format: double
              description: "A list of values for each frame, with null where one is\
                \ missing"
              nullable: true
          nullable: true
        mask:
          allOf:
          - $ref: "#/components/schemas/FileContent"
          nullable: true
        name:
          type: string
          example: wrist
        span:
          allOf:
          - $ref: "#/components/schemas/Span"
          nullable: true
      required:
      - name
    ViewFault:
      type: object
      description: "A view, and the sequences in which it has the fault"
      properties:
        sequences:
          type: array
          items:
            type: string
        view:
          type: string
      required:
      - sequences
      - view
    ViewSubsets:
      type: object
      description: Trains and tests one recipe on subsets of its views. The baseline
        uses all views
      properties:
        recipe:
          allOf:
          - $ref: "#/components/schemas/RecipeRequest"
          nullable: true
        sizes:
          type: array
          description: The numbers of views in a subset. Defaults to all sizes
          example:
          - 1
          - 2
          items:
            type: integer
            format: int32
            description: The numbers of views in a subset. Defaults to all sizes
            minimum: 1
          maxItems: 2147483647
          minItems: 1
          nullable: true
    ViewUse:
      type: object
      description: Each of the model's views
      properties:
        frames:
          type: integer
          format: int32
          example: 60
        missingCells:
          type: integer
          format: int32
          description: Table cells that were empty or not numeric
        setAside:
          type: boolean
          description: "True if the view was sent, but was excluded as faulty, as\
            \ out of range, as showing nobody or as contradicting the others"
        warning:
          type: string
          description: "If the view is out of range: the columns that differ from\
            \ the training clips, and the likely cause"
          nullable: true
        weight:
          type: number
          format: double
          description: The view's weight in the prediction; 0 if it was not sent or
            was excluded
          example: 0.5
      required:
      - frames
      - missingCells
      - setAside
      - weight
    ViewsForm:
      type: object
      additionalProperties:
        type: string
        format: binary
      description: "A file for each view, in a part named after the view"
  securitySchemes:
    apiKey:
      scheme: bearer
      type: http
