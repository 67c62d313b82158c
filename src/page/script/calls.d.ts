// Generated from the .rs files beside it by: UPDATE_CALLS=1 cargo test --bin tabyard declarations

export interface Calls {
  activate: { request: ActivateRequest; reply: void };
  afterKey: { request: AfterKeyRequest; reply: boolean };
  aim: { request: AimRequest; reply: Readiness };
  aimAtOffset: { request: AimAtOffsetRequest; reply: OffsetAim };
  aimThroughFrame: { request: AimThroughFrameRequest; reply: Readiness };
  animationTimeLeft: { request: AnimationTimeLeftRequest; reply: number | null };
  answerReads: { request: AnswerReadsRequest; reply: void };
  approachValue: { request: ApproachValueRequest; reply: Approach };
  awaitLongPress: { request: AwaitLongPressRequest; reply: void };
  awaitWheel: { request: AwaitWheelRequest; reply: boolean };
  beginCell: { request: BeginCellRequest; reply: void };
  beginChoice: { request: BeginChoiceRequest; reply: Choice };
  beginFormatted: { request: BeginFormattedRequest; reply: FormattedBegun };
  beginGathering: { request: BeginGatheringRequest; reply: void };
  beginOption: { request: BeginOptionRequest; reply: Choice };
  beginSearch: { request: BeginSearchRequest; reply: void };
  beginShowing: { request: BeginShowingRequest; reply: void };
  beginTyping: { request: BeginTypingRequest; reply: TypingBegun };
  blur: { request: BlurRequest; reply: void };
  checkRoom: { request: CheckRoomRequest; reply: string | null };
  comeBack: { request: ComeBackRequest; reply: void };
  confirmPress: { request: ConfirmPressRequest; reply: Confirmation };
  copyEditorText: { request: CopyEditorTextRequest; reply: void };
  countCutPanes: { request: CountCutPanesRequest; reply: number };
  describeTarget: { request: DescribeTargetRequest; reply: Description };
  disarmGuard: { request: DisarmGuardRequest; reply: void };
  dropPoint: { request: FindDropPointRequest; reply: Point };
  editedFields: { request: EditedFieldsRequest; reply: Array<EditedField> };
  endSweep: { request: EndSweepRequest; reply: SweepEnd };
  expectPaste: { request: ExpectPasteRequest; reply: void };
  fillStorage: { request: FillStorageRequest; reply: void };
  findLists: { request: FindListsRequest; reply: WithFrames<Lists> };
  findOption: { request: FindOptionRequest; reply: Choice };
  findSuggestion: { request: FindSuggestionRequest; reply: Choice };
  findWithin: { request: FindWithinRequest; reply: Array<Place> };
  finishChoice: { request: FinishChoiceRequest; reply: void };
  finishFormatted: { request: FinishFormattedRequest; reply: void };
  finishPaste: { request: FinishPasteRequest; reply: void };
  finishWheel: { request: FinishWheelRequest; reply: boolean };
  firstInvalidSelector: { request: FirstInvalidSelectorRequest; reply: string | null };
  focus: { request: FocusRequest; reply: boolean };
  focusedEditor: { request: FocusedEditorRequest; reply: number | null };
  focusedFrame: { request: FocusedFrameRequest; reply: string | null };
  followLink: { request: FollowLinkRequest; reply: void };
  frameAt: { request: FrameAtRequest; reply: InFrame | null };
  hasCompletion: { request: HasCompletionRequest; reply: boolean };
  holdingOf: { request: HoldingOfRequest; reply: Array<Holding> };
  insertLines: { request: InsertLinesRequest; reply: void };
  insertSecret: { request: InsertSecretRequest; reply: boolean };
  inspectLink: { request: InspectLinkRequest; reply: LinkInspection };
  intendCell: { request: IntendCellRequest; reply: void };
  intendChecked: { request: IntendCheckedRequest; reply: void };
  intendChoice: { request: IntendChoiceRequest; reply: Array<string> };
  intendFiles: { request: IntendFilesRequest; reply: void };
  intendText: { request: IntendTextRequest; reply: void };
  isEditingMoment: { request: IsEditingMomentRequest; reply: boolean };
  isHovered: { request: IsHoveredRequest; reply: boolean };
  isShown: { request: IsShownRequest; reply: boolean };
  judge: { request: JudgeRequest; reply: Judgement };
  labelBoxes: { request: LabelBoxesRequest; reply: Array<[number, Rectangle]> };
  leadAlike: { request: LeadAlikeRequest; reply: boolean };
  learnSecrets: { request: LearnSecretsRequest; reply: void };
  leave: { request: LeaveRequest; reply: void };
  liftPoint: { request: LiftPointRequest; reply: Point | null };
  loadPictures: { request: LoadPicturesRequest; reply: number };
  lookAtCaret: { request: LookAtCaretRequest; reply: FoundCaret };
  lookAtFocus: { request: LookAtFocusRequest; reply: Focused };
  lookAtPicker: { request: LookAtPickerRequest; reply: FoundPicker | null };
  maskSecrets: { request: MaskSecretsRequest; reply: void };
  nextChange: { request: NextChangeRequest; reply: void };
  nextFrame: { request: NextFrameRequest; reply: void };
  nextStep: { request: NextStepRequest; reply: SweepStep };
  noteOverdue: { request: NoteOverdueRequest; reply: void };
  openerOf: { request: OpenerOfRequest; reply: number };
  origin: { request: ReadOriginRequest; reply: string };
  originWithFiles: { request: OriginWithFilesRequest; reply: string | null };
  otherChangedFields: { request: OtherChangedFieldsRequest; reply: Array<Description> };
  pageControl: { request: PageControlRequest; reply: number };
  paint: { request: PaintRequest; reply: string };
  pasteText: { request: PasteTextRequest; reply: boolean };
  pending: { request: PendingRequest; reply: Array<string> };
  placeFrame: { request: PlaceFrameRequest; reply: [number, number, number, number, number, number, number, number, number, number, number, number, number, number, number, number] | null };
  planSegments: { request: PlanSegmentsRequest; reply: SegmentPlan };
  popupOf: { request: PopupOfRequest; reply: Popup };
  questionAtFocus: { request: QuestionAtFocusRequest; reply: string | null };
  readHtml: { request: ReadHtmlRequest; reply: string | null };
  readLines: { request: ReadLinesRequest; reply: WithFrames<DocumentLines> };
  readPage: { request: ReadPageRequest; reply: WithFrames<DocumentData> };
  readRegions: { request: ReadRegionsRequest; reply: WithFrames<DocumentRegions> };
  readScale: { request: ReadScaleRequest; reply: Scale };
  readTables: { request: ReadTablesRequest; reply: WithFrames<DocumentTables> };
  rehearse: { request: RehearseRequest; reply: void };
  resolve: { request: ResolveRequest; reply: Matches | null };
  rest: { request: RestRequest; reply: void };
  reveal: { request: RevealRequest; reply: void };
  revealInFrame: { request: RevealInFrameRequest; reply: Point | null };
  reviewEntries: { request: ReviewEntriesRequest; reply: Reviewed };
  rollBack: { request: RollBackRequest; reply: void };
  saveEmbedded: { request: SaveEmbeddedRequest; reply: void };
  scroll: { request: ScrollRequest; reply: Scrolled };
  searchBoxOf: { request: SearchBoxOfRequest; reply: number | null };
  settle: { request: SettleRequest; reply: Settled };
  shiftPage: { request: ShiftPageRequest; reply: Point };
  shownFrames: { request: ShownFramesRequest; reply: Array<string> };
  snapshot: { request: ReadTextRequest; reply: DocumentText };
  startsAtRight: { request: StartsAtRightRequest; reply: boolean };
  strayChip: { request: StrayChipRequest; reply: number | null };
  strayOptions: { request: StrayOptionsRequest; reply: Array<StrayOption> };
  suggestionsOf: { request: SuggestionsOfRequest; reply: Suggestions };
  takeKeyOutcome: { request: TakeKeyOutcomeRequest; reply: boolean };
  takerOf: { request: TakerOfRequest; reply: Taker };
  title: { request: TitleRequest; reply: string };
  touchedAt: { request: TouchedAtRequest; reply: Touched };
  trackOf: { request: TrackOfRequest; reply: [Point, Point] | null };
  traits: { request: ReadTraitsRequest; reply: Traits };
  typeUnheard: { request: TypeUnheardRequest; reply: number | null };
  unclippedBox: { request: UnclippedBoxRequest; reply: Rectangle };
  unlocksOnFocus: { request: UnlocksOnFocusRequest; reply: boolean };
  unroll: { request: UnrollRequest; reply: number };
  viewportBox: { request: ViewportBoxRequest; reply: Rectangle };
  wake: { request: WakeRequest; reply: void };
  wasClickLost: { request: WasClickLostRequest; reply: boolean };
  watchWheel: { request: WatchWheelRequest; reply: void };
  whenParsed: { request: WhenParsedRequest; reply: boolean };
}

export type Action = { id: number, role: string, text: string, enabled: boolean, };

/**
 * Clicks by script, as a screen reader does.
 */
export type ActivateRequest = { id: number } & Record<symbol, never>;

/**
 * Answers whether the next key would still go to a field.
 */
export type AfterKeyRequest = Record<symbol, never>;

/**
 * Scrolls within the element's document if the point is out of reach.
 */
export type AimAtOffsetRequest = { id: number } & { offset: Point, placement: Array<[number, number, number, number, number, number, number, number, number, number, number, number, number, number, number, number]>, tolerant: boolean, };

/**
 * `realign` forces a scroll, for when a parent frame hides a point that looks fine from within.
 */
export type AimRequest = { id: number } & { intent: Intent, tolerant: boolean, realign: number | null, };

export type AimThroughFrameRequest = { frameId: string, press: boolean, x: number, y: number, };

/**
 * How many milliseconds it is until an animation with an end needs a frame.
 */
export type AnimationTimeLeftRequest = Record<symbol, never>;

/**
 * Answers the page's calls of `navigator.clipboard.read` and `readText`.
 */
export type AnswerReadsRequest = { contents: Array<[string, string]>, };

export type Approach = { "state": "ready", key: string, } | { "state": "offScale", nearest: number, } | { "state": "scripted" };

/**
 * Puts a native slider one key press away from the value.
 */
export type ApproachValueRequest = { id: number } & { value: number, };

/**
 * The same, as one document is told it.
 */
export type AskedField = { id: number | null, value: HeldValue, };

export type AwaitLongPressRequest = { since: number, };

/**
 * Answers, once nothing moves, whether the page took the wheel for itself or anything scrolled.
 */
export type AwaitWheelRequest = Record<symbol, never>;

export type BeginCellRequest = { id: number } & Record<symbol, never>;

export type BeginChoiceRequest = { id: number } & { values: Array<string>, chosenBefore: string | null, };

export type BeginFormattedRequest = { id: number } & { text: string, };

/**
 * Goes on with the rows of an earlier call, unless they are from before `last_action`.
 */
export type BeginGatheringRequest = { id: number } & { range: RowRange, lastAction: number, };

export type BeginOptionRequest = { id: number } & Record<symbol, never>;

/**
 * Its steps give the lines that the list draws.
 */
export type BeginSearchRequest = { id: number } & Record<symbol, never>;

/**
 * Turns a search into bringing one of its latest lines into view.
 */
export type BeginShowingRequest = { line: number, cell: number | null, };

export type BeginTypingRequest = { id: number } & { text: string, clear: boolean, };

export type BlurRequest = { id: number } & Record<symbol, never>;

/**
 * CSS pixels from the top left of the viewport.
 */
export type Bounds = { x: number, y: number, width: number, height: number, };

/**
 * The page has altered what was entered.
 */
export type Change = { field: string, value?: string | null,
/**
 * It did so when the field lost the focus.
 */
wasLeft: boolean, };

/**
 * Why the field cannot take the text whole, if so.
 */
export type CheckRoomRequest = { id: number } & { text: string, };

export type Choice = { "state": "ready", key?: string, } | { "state": "found", id: number, keep: boolean, label: string, } | { "state": "suggested", value: string, } | { "state": "missing", wanted: string, offered: Array<string>, } | { "state": "ambiguous", wanted: string, offered: Array<string>, } | { "state": "disabled", wanted: string, } | { "state": "single" };

export type ComeBackRequest = Record<symbol, never>;

export type ConfirmPressRequest = Record<symbol, never>;

export type Confirmation = { hit: boolean,
/**
 * A copy took the element's place while the button was down, and gets no click.
 */
redrawn?: boolean | null, movedTo?: Point | null,
/**
 * The press has left a field, which lost its value by that.
 */
lost?: Change | null, };

/**
 * What a field holds.
 */
export type Content = { "text": string } | { "options": Array<string> } | { "checked": boolean } | "password" | "unknown";

/**
 * The editor's whole text must be selected.
 */
export type CopyEditorTextRequest = Record<symbol, never>;

export type CountCutPanesRequest = Record<symbol, never>;

/**
 * `named` is the `within` by which the caller named its row.
 */
export type DescribeTargetRequest = { id: number } & { named: string | null, };

export type Described = { id: number, role: string, name: string, context: string, };

/**
 * An element that is being acted on.
 */
export type Description = { role: string, name: string, box: Rectangle, isControl: boolean,
/**
 * It takes a password or a code.
 */
isPassword: boolean,
/**
 * The label, if it is an option. `lasting` then names its select.
 */
option?: string | null, lasting?: ExactTarget | null,
/**
 * What a radio button shares with those that choosing it takes back.
 */
group?: string | null,
/**
 * Those that a field stands under, outside a dialog.
 */
headings: Array<string>,
/**
 * Its id in its document, and the highest that has been given out there. Later elements have higher ones.
 */
id: number, idsIssued: number, };

export type Difference = { reason: string, isOutsideLogin: boolean, };

export type DisarmGuardRequest = Record<symbol, never>;

export type DocumentData = { content: string, links: Array<Link>, actions: Array<Action>, forms: Array<Form>, hasMainPart: boolean, incomplete: boolean, };

/**
 * A snapshot whose paragraphs are not wrapped.
 */
export type DocumentLines = { lines: Array<SearchLine>,
/**
 * The column names of each table that has them.
 */
heads: Array<Array<string>>, slots: Array<FrameSlot>, movedLinks: Array<[number, number]>, hasUndrawnRows: boolean, incomplete: boolean, };

export type DocumentRegions = { regions: Array<Region>, incomplete: boolean, };

export type DocumentTables = { tables: Array<TableRows>, incomplete: boolean, };

export type DocumentText = { text: string, frames: Array<FrameSlot>,
/**
 * The first and last line of each run that is on screen.
 */
viewport: Array<[number, number]>,
/**
 * The lines of messages that come and go by themselves, in order.
 */
passing: Array<number>,
/**
 * The links that have left their first address.
 */
movedLinks: Array<[number, number]>, elementCount: number, incomplete: boolean, title: string, };

export type DragPhase = "dragover" | "drop";

export type EditedField = { field: Description, content: Content, };

/**
 * `since` is in milliseconds since 1970.
 */
export type EditedFieldsRequest = { since: number, };

/**
 * Names one element for as long as it lives, and is never reused in a session.
 */
export type ElementId = string;

/**
 * Scrolls back, unless a line was shown.
 */
export type EndSweepRequest = Record<symbol, never>;

/**
 * A target that matches whole names and texts only.
 */
export type ExactTarget = { element?: string, selector?: string, within?: string,
/**
 * Which of how many matches, from 1.
 */
position?: [number, number], expect?: Seen, };

/**
 * Pastes after the next key, unless the page cancels that key.
 */
export type ExpectPasteRequest = { contents: Array<[string, string]>, };

/**
 * How much of a table the known rows are.
 */
export type Extent = "whole" | "mayGrow" | "partial" | "open" | "missing";

export type FieldKind = "text" | "formatted" | "stepped" | "segmented" | "screen" | "select" | "widget" | "cell" | "readonly" | "other";

export type FillStorageRequest = { origin: string, local: Array<[string, string]>, session: Array<[string, string]>, };

export type FindDropPointRequest = { id: number } & { from: Point, };

/**
 * What may show more when it is scrolled, the likeliest first.
 */
export type FindListsRequest = { scope: number | null, };

export type FindOptionRequest = { id: number } & { value: string, chosenBefore: string | null, scanMs: number, };

export type FindSuggestionRequest = { id: number } & { value: string, chosenBefore: string | null, };

/**
 * The rows, cards, sections or dialogs that `within` picks equally well, each with its matches of the target.
 */
export type FindWithinRequest = { within: Query, target: Query, purpose: Purpose, };

export type FinishChoiceRequest = Record<symbol, never>;

export type FinishFormattedRequest = Record<symbol, never>;

export type FinishPasteRequest = Record<symbol, never>;

/**
 * Answers whether the page took the wheel for itself, or anything scrolled.
 */
export type FinishWheelRequest = Record<symbol, never>;

export type FirstInvalidSelectorRequest = { selectors: Array<string>, };

/**
 * Answers whether the element took the focus.
 */
export type FocusRequest = { id: number } & Record<symbol, never>;

export type Focused = { taker: KeyTaker,
/**
 * The latest key left its field as it was.
 */
refused: boolean,
/**
 * What a field holds that the latest key opened.
 */
openedWith?: string | null, };

export type FocusedEditorRequest = Record<symbol, never>;

/**
 * The child frame that has the focus.
 */
export type FocusedFrameRequest = Record<symbol, never>;

/**
 * Only a gesture lets a frame take the whole tab elsewhere.
 */
export type FollowLinkRequest = { id: number } & { url: string, };

export type Form = { id: number, label: string, fields: Array<FormField>, };

export type FormField = { id: number, label: string, type: string, required: boolean, disabled: boolean, value?: string | null, options: Array<string>, };

export type FormattedBegun = { "state": "ready", takesKeys: boolean, } | { "state": "refused", format: string, };

export type FoundCaret = {
/**
 * None if what has the focus takes no text.
 */
field?: number | null,
/**
 * The field that was meant is full, and this one comes after it.
 */
isHandedOn: boolean, };

export type FoundPicker = { id: number, optionIds: Array<number>, shown: Picker, };

export type FrameAtRequest = { x: number, y: number, };

export type FrameSlot = { line: number, frameId: string, inViewport: boolean, };

/**
 * Answers whether the field has added to the text, with the addition selected.
 */
export type HasCompletionRequest = Record<symbol, never>;

/**
 * A field, with the text or the state that it was given.
 */
export type HeldValue = {
/**
 * To look for, if the element has gone.
 */
target: ExactTarget | null,
/**
 * It ends in `…` if it was cut.
 */
text: string | null, checked: boolean | null, isChoice: boolean, };

/**
 * What has become of an entered value. Where frames answer differently, the first of these counts.
 */
export type Holding = "held" | "unsure" | "edited" | "replaced" | "emptied" | "missing";

export type HoldingOfRequest = { fields: Array<AskedField>, };

export type InFrame = { frameId: string, point: Point, };

export type InsertLinesRequest = { text: string, };

/**
 * After `BeginTyping` on the same field. Answers false if the page took the focus away before any of it went in.
 */
export type InsertSecretRequest = { id: number } & { text: string, };

export type InspectLinkRequest = { id: number } & { seenAddress: number, };

export type IntendCellRequest = { text: string, };

/**
 * None for any state but the present one.
 */
export type IntendCheckedRequest = { id: number } & { checked: boolean | null, };

/**
 * Answers which of the values are still to be chosen.
 */
export type IntendChoiceRequest = { id: number } & { values: Array<string>, };

/**
 * Of the input that was last offered files.
 */
export type IntendFilesRequest = { names: Array<string>, };

/**
 * Of the field that the latest typing went to.
 */
export type IntendTextRequest = { text: string, isPrivate: boolean, };

export type Intent = "press" | "point" | "focus";

/**
 * Whether the field has the focus, and its text is a date or a time.
 */
export type IsEditingMomentRequest = { id: number } & Record<symbol, never>;

export type IsHoveredRequest = { id: number } & Record<symbol, never>;

export type IsShownRequest = { id: number } & Record<symbol, never>;

/**
 * Judges the latest intention.
 */
export type JudgeRequest = Record<symbol, never>;

export type Judgement = { outcome: Outcome,
/**
 * What the control holds. None for a password, and for what cannot be read.
 */
value?: string | null, };

/**
 * What has the focus.
 */
export type KeyTaker = "field" | "editor" | "picker" | "keys" | "page" | "readonly" | "nothing" | "frame";

export type KnownValue = { text: string,
/**
 * It counts only as a whole word or number.
 */
isPlain: boolean,
/**
 * Otherwise it is a password that a person typed, and they must be able to go on typing in its field.
 */
isStored: boolean, };

export type LabelBoxesRequest = { ids: Array<number>, beyondViewport: boolean, };

/**
 * Whether both had the same address when they were last read, or neither is a link. `old` may have gone.
 */
export type LeadAlikeRequest = { old: number, now: number, };

export type LearnSecretsRequest = { values: Array<KnownValue>, };

/**
 * Tells the page that it is being left. Answers when what it then began is over, or at the limit.
 */
export type LeaveRequest = { limitMs: number, };

/**
 * Where a point of a child frame's viewport lies in this one's. None if the frame's element has gone.
 */
export type LiftPointRequest = { frameId: string, x: number, y: number, };

export type Link = { id: number, text: string, url: string, address: number, };

export type LinkChange = { from?: string | null, };

export type LinkInspection = { url: string, changed?: LinkChange | null, refusal?: string | null, };

export type Lists = { lists: Array<number>, };

/**
 * Answers how many pictures within `reach` of the top have still not come.
 */
export type LoadPicturesRequest = { limitMs: number, reach: number, };

/**
 * `meant` is the field that a person has been typing into.
 */
export type LookAtCaretRequest = { meant: number | null, };

/**
 * With `since`, the page first gets to deal with the key that was sent then.
 */
export type LookAtFocusRequest = { since: number | null, };

/**
 * The list or calendar that the focused field has open.
 */
export type LookAtPickerRequest = Record<symbol, never>;

/**
 * Masks the fields and the text that hold one of those.
 */
export type MaskSecretsRequest = Record<symbol, never>;

export type Matches = {
/**
 * Lower is better, also across frames.
 */
grade: number, ids: Array<number>, candidates: Array<Described>,
/**
 * There is no whole match in the part of the document that was read, and the rest may have one.
 */
unsure: boolean,
/**
 * Why the match of an exact target is not what was expected.
 */
differs?: Difference | null, };

/**
 * Answers a frame after the page has changed, or at the limit.
 */
export type NextChangeRequest = { limitMs: number, };

export type NextFrameRequest = Record<symbol, never>;

export type NextStepRequest = Record<symbol, never>;

/**
 * Remembers the work that a wait has given up on.
 */
export type NoteOverdueRequest = { since: number, };

export type OffsetAim = { "state": "ready", point: Point, own: Point, } | { "state": "outside", width: number, height: number, } | { "state": "covered", by: string, } | { "state": "hidden" } | { "state": "moving" } | { "state": "offscreen" };

/**
 * What to click to open a widget.
 */
export type OpenerOfRequest = { id: number } & Record<symbol, never>;

/**
 * The document's origin, if that keeps files in its private file system.
 */
export type OriginWithFilesRequest = Record<symbol, never>;

export type OtherChangedFieldsRequest = { known: Array<number>, };

/**
 * What a control holds, beside what was intended.
 */
export type Outcome = "exact" | "reformatted" | "invalid" | "other" | "untouched" | "stayed" | "unreadable" | "gone" | "unshown" | "asking";

/**
 * The document's one field or editable body.
 */
export type PageControlRequest = Record<symbol, never>;

/**
 * Pictures are in base64.
 */
export type PaintRequest = { picture: string, format: string, patches: Array<Patch>, labels: Array<[ElementId, Rectangle]>, };

/**
 * What a field for a password or a code holds after an edit.
 */
export type PasswordEdit = { text: string, origin: string,
/**
 * The edit before was to the same field, which has not been left or sent since.
 */
continues: boolean, };

/**
 * Answers whether the editor took the paste. If not, nothing has changed.
 */
export type PasteTextRequest = { text: string, };

/**
 * A picture of the viewport, of which one part belongs in a larger picture.
 */
export type Patch = { picture: string, from: Rectangle, to: Rectangle, };

/**
 * Names what is left of that work.
 */
export type PendingRequest = Record<symbol, never>;

/**
 * The open list of a select, or the calendar or palette of a field. Answer it with the input `choose`.
 */
export type Picker = {
/**
 * `select`, or the field's type, such as `date` or `color`.
 */
type: string,
/**
 * The field's name.
 */
label: string, value: string,
/**
 * The first and the last value that the field takes, or empty.
 */
min: string, max: string, options: Array<PickerOption>, };

export type PickerOption = { label: string,
/**
 * The heading that it stands under, or empty.
 */
group: string, selected: boolean, disabled: boolean, };

/**
 * A part of a line to search.
 */
export type Piece = { "text": string } | { "escaped": [string, string] } | { "quoted": string } | { "mark": string } | { "count": string } | "bar" | { "token": { id: number | null, role: string, pieces: Array<Piece>, } };

export type Place = {
/**
 * Of the text that picked it. Lower is better.
 */
rank: number, kind: string, itself: Described, matches: Matches,
/**
 * The child frames in it.
 */
frames: Array<string>, };

/**
 * The same for all points at once. None if the frame's element has gone or is flat.
 */
export type PlaceFrameRequest = { frameId: string, };

export type PlanSegmentsRequest = { id: number } & { text: string, };

export type Point = { x: number, y: number, };

export type Popup = "closed" | "over" | "apart";

export type PopupOfRequest = { id: number } & Record<symbol, never>;

/**
 * What kind of element a text should name.
 */
export type Purpose = "click" | "link" | "action" | "field" | "choice" | "check" | "upload" | "any";

/**
 * A target, as one document is told it.
 */
export type Query = { "text": string } | { "selector": string } | { "id": number } | { "exact": ExactTarget } | { "both": [Query, Query] } | "elsewhere";

/**
 * What the page's own dialog around the focus asks.
 */
export type QuestionAtFocusRequest = { mayBeUnmarked: boolean, };

/**
 * Answers none for markup that is too long.
 */
export type ReadHtmlRequest = Record<symbol, never>;

export type ReadLinesRequest = { scope: number | null, };

/**
 * It never changes for a document.
 */
export type ReadOriginRequest = Record<symbol, never>;

export type ReadPageRequest = { scope: number | null, includeContent: boolean, mainContent: boolean, };

export type ReadRegionsRequest = { scope: number | null, maxChars: number, };

/**
 * With `moved_from`, the slider is given a moment to leave that value.
 */
export type ReadScaleRequest = { id: number } & { movedFrom: number | null, since: number, };

/**
 * Reads the rows that are drawn.
 */
export type ReadTablesRequest = { scope: number | null, range: RowRange, };

/**
 * With a `placement`, each id gets its box in the tab's viewport.
 */
export type ReadTextRequest = { scope: number | null, interactiveOnly: boolean, maxChars: number, placement: Array<[number, number, number, number, number, number, number, number, number, number, number, number, number, number, number, number]> | null, };

export type ReadTraitsRequest = { id: number } & Record<symbol, never>;

export type Readiness = { "state": "ready" } & Point | { "state": "stale" } | { "state": "hidden" } | { "state": "disabled" } | { "state": "moving" } | { "state": "offscreen", hoverAt: Point | null, } | { "state": "untouchable", hoverAt: Point | null, } | { "state": "covered", by: string, };

export type Rectangle = { x: number, y: number, width: number, height: number, };

export type Region = { id: number, role: string, name: string, text: string, truncated: boolean, box: Bounds, };

/**
 * Reads a sample in a blank page, so that the first real page does not pay for compiling the script.
 */
export type RehearseRequest = Record<symbol, never>;

/**
 * None if the query is a selector that is not valid.
 */
export type ResolveRequest = { query: Query, purpose: Purpose, };

/**
 * Readies a document for being hidden.
 */
export type RestRequest = Record<symbol, never>;

/**
 * Scrolls to a point of a child frame's viewport, and answers where it is then in this one's.
 */
export type RevealInFrameRequest = { frameId: string, x: number, y: number, };

export type RevealRequest = { id: number } & Record<symbol, never>;

/**
 * Which changes to what was entered are news after an action.
 */
export type Review = "silent" | "refilled" | "all";

/**
 * Looks again at each intention that was met.
 */
export type ReviewEntriesRequest = { review: Review, };

export type Reviewed = { changes: Array<Change>, isWatching: boolean, };

/**
 * Undoes `Unroll` and `LoadPictures`.
 */
export type RollBackRequest = Record<symbol, never>;

/**
 * The rows that are wanted of each table.
 */
export type RowRange = { offset: number, limit: number | null, maxChars: number, };

/**
 * Makes a download of a file that one of the document's frames could not show.
 */
export type SaveEmbeddedRequest = { url: string, };

export type Scale = { now?: number | null, min?: number | null, max?: number | null, text: string, };

export type ScrollRequest = { scope: number | null, x: number, y: number, };

export type Scrolled = "moved" | "atEnd" | { "wheelAt": Point };

export type SearchBoxOfRequest = { id: number } & Record<symbol, never>;

export type SearchLine = { indent: number,
/**
 * Its level, or 0 if it is no heading.
 */
heading: number,
/**
 * For a table's row, which of the document's heads are over it.
 */
heads?: number | null, pieces: Array<Piece>, };

/**
 * What a run saw around its target.
 */
export type Seen = {
/**
 * The name of its column.
 */
column?: string,
/**
 * For each text of its `within`, the name of that text's column or its label. Empty for none.
 */
labels?: Array<string>,
/**
 * Its row's number, which may only count the rows.
 */
number?: string,
/**
 * For a target with a `position`: the texts before and after it, and what it holds if those do not tell it apart.
 */
beside?: Array<string>,
/**
 * Where it leads, for a link that every row has.
 */
link?: string,
/**
 * What the page's own dialog around it asks. Without this, it must be in none.
 */
dialog?: string,
/**
 * Headings that it must stand under. They tell which record a form is for.
 */
headings?: Array<string>,
/**
 * The state of a toggle button, before it is pressed.
 */
pressed?: boolean,
/**
 * The labels that were chosen in it. No other is taken by its value, or by a part of its label.
 */
option?: string,
/**
 * It is in a form for signing in.
 */
login?: boolean, };

export type Segment = { id: number, keys: string, };

export type SegmentPlan = { "state": "ready", parts: Array<Segment>, } | { "state": "refused", format: string, };

/**
 * With `paint`, a frame passes even if no work is owed.
 */
export type SettleRequest = { since: number, limitMs: number, paint: boolean, };

export type Settled = { quiet: boolean, waited: boolean,
/**
 * A link with a `download` attribute was clicked, of which the browser says nothing until the file comes.
 */
download: boolean, };

/**
 * How a field takes text.
 */
export type Shape = "line" | "lines" | "rich" | "code" | "terminal";

/**
 * Scrolls the page, and answers how far it went.
 */
export type ShiftPageRequest = { x: number, y: number, };

export type ShownFramesRequest = { frameIds: Array<string>, };

/**
 * Unlike the answer to a call, a signal arrives even if its document is about to go. Only the isolated world can send
 * one, and it bounds their size and rate.
 */
export type Signal = { "type": "pressArrived", needsClick: boolean, } | { "type": "clickArrived" } | { "type": "notice", text: string, cameAt: number, } | { "type": "cause", began: number, loaded: number, } | { "type": "submitBlocked", field: string, message: string, } | { "type": "copied", text: string, contents: Array<[string, string]>, } | { "type": "passwordTyped" } & PasswordEdit | { "type": "clipboardWanted" } | { "type": "print", origin: string, title: string, html: string | null, } | { "type": "downloadAsked" } | { "type": "embeddedFile", origin: string, url: string, };

export type StartsAtRightRequest = Record<symbol, never>;

/**
 * What removes a chip that is no part of the choice being made.
 */
export type StrayChipRequest = Record<symbol, never>;

export type StrayOption = { id: number, needsControl: boolean, };

/**
 * The options of a multiple list that are chosen and should not be, or the other way round.
 */
export type StrayOptionsRequest = { id: number } & { values: Array<string>, chosenBefore: string | null, };

export type Suggestions = { count: number,
/**
 * The one whose label is the text.
 */
same?: number | null, };

export type SuggestionsOfRequest = { id: number } & { text: string, };

export type SweepEnd = { table?: TableRows | null,
/**
 * Some rows never came.
 */
gaveUp: boolean, };

export type SweepStep = "waiting" | { "wheel": { at: Point, by: number, } } | { "lines": DocumentLines } | "done";

export type TableRows = { id: number, name: string, columns: Array<string>,
/**
 * Those of the range.
 */
rows: Array<Array<string>>,
/**
 * How many rows have been read, in the range or not.
 */
known: number, rowCount: number, extent: Extent, };

/**
 * Answers whether the page prevented the default of the latest key, and forgets that key.
 */
export type TakeKeyOutcomeRequest = Record<symbol, never>;

export type Taker = "unseen" | "nobody" | "page" | "element";

/**
 * Who took the latest event of that type.
 */
export type TakerOfRequest = { type: DragPhase, };

export type TitleRequest = Record<symbol, never>;

export type Touched = { id: number, role: string, name: string, hovered: boolean,
/**
 * The mouse is somewhere in its document.
 */
pageHovered: boolean,
/**
 * The browser gives it no clicks.
 */
disabled: boolean,
/**
 * It is a select, whose list the browser draws outside the page.
 */
opensList: boolean, };

export type TouchedAtRequest = { x: number, y: number, };

/**
 * The ends of the line along which the thumb moves, the least value first.
 */
export type TrackOfRequest = { id: number } & Record<symbol, never>;

/**
 * What decides how an element is acted on.
 */
export type Traits = { shown: boolean, role: string,
/**
 * The control behind a label or a wrapper, else the element itself.
 */
control: number, field: FieldKind, checked?: boolean | null, mixed: boolean,
/**
 * The date or time that it is a part of.
 */
whole?: number | null,
/**
 * A plain click on it is meant to change whether it is checked.
 */
toggles: boolean,
/**
 * It may be a select that says nothing of that.
 */
mayPopUp: boolean,
/**
 * The select that it is an option of.
 */
select?: number | null,
/**
 * It offers options, now or when opened.
 */
popsUp: boolean, fileInput: boolean, multiple: boolean, disabled: boolean,
/**
 * No pointer reaches it, and a screen reader activates it directly.
 */
forScreenReaders: boolean,
/**
 * It has a `datalist`.
 */
hasSuggestions: boolean,
/**
 * The frame that it holds.
 */
frame?: string | null,
/**
 * A field that listens for the click which a person gives it before typing.
 */
wantsClick: boolean,
/**
 * It, or the box around it, opens a dialog, as a date field opens its calendar.
 */
hasPicker: boolean, };

/**
 * Answers how many characters it typed, or none if the next key would go to no field.
 */
export type TypeUnheardRequest = { text: string, };

export type TypingBegun = { "state": "ready", shape: Shape, empty: boolean,
/**
 * Its value is drawn over it, and is not what it holds.
 */
onlySearches: boolean, } | { "state": "disabled" } | { "state": "refused", reason: string, };

/**
 * The part of an element's box that the panes around it let show.
 */
export type UnclippedBoxRequest = { id: number } & Record<symbol, never>;

export type UnlocksOnFocusRequest = { id: number } & Record<symbol, never>;

/**
 * Makes scrolling panes, and the child frames that hide so much, as tall as their content. Answers how much of
 * this document its own viewport hides.
 */
export type UnrollRequest = { frames: Array<[string, number]>, limit: number, isForPaper: boolean, };

export type ViewportBoxRequest = Record<symbol, never>;

/**
 * Answers when what was waiting for a frame has run, or at the limit.
 */
export type WakeRequest = { limitMs: number, };

export type WasClickLostRequest = Record<symbol, never>;

export type WatchWheelRequest = { x: number, y: number, };

/**
 * Answers whether the whole of the HTML has been read.
 */
export type WhenParsedRequest = { limitMs: number, };

/**
 * What a document gave, and the frames that it shows.
 */
export type WithFrames<T> = { frames: Array<string>, } & T;
