; The Windows installer. It installs for one user, so it needs no administrator, and it never touches the club's
; folder, %LOCALAPPDATA%\teai.
;
;   makensis -INPUTCHARSET UTF8 -DVERSION=1.2.3 -DBUILD=folder/with/teai.exe -DOUTPUT=setup.exe installer.nsi

Unicode true
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
; Half an upgrade must not pass for a whole one.
AllowSkipFiles off

Name "teai"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\teai"
BrandingText "teai ${VERSION}"

!include LogicLib.nsh
!include MUI2.nsh

!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\teai"
!define MUI_ICON "teai.ico"
!define MUI_UNICON "teai.ico"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\teai-open.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(RecordsStay)"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows' own language chooses. The first is for any other.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese

LangString Welcome ${LANG_ENGLISH} "teai keeps a Go club's points and games.$\r$\n$\r$\nIf it is installed already, it is quit and brought up to date. The club's records stay."
LangString Welcome ${LANG_JAPANESE} "teai は、囲碁クラブの持ち点と対局を記録するソフトです。$\r$\n$\r$\nすでに入っている場合は、いったん終了して新しい版にします。クラブの記録はそのまま残ります。"
LangString Finished ${LANG_ENGLISH} "From now on, double-click the teai icon on the desktop. The desk opens in your browser."
LangString Finished ${LANG_JAPANESE} "これからは、デスクトップの teai のアイコンをダブルクリックしてください。ブラウザーに受付の画面が開きます。"
LangString RecordsStay ${LANG_ENGLISH} "teai will be removed. The club's records and backups stay, and are there again if you install it again."
LangString RecordsStay ${LANG_JAPANESE} "teai を削除します。クラブの記録とバックアップは残り、もう一度インストールすればそのまま使えます。"
LangString StillRunning ${LANG_ENGLISH} "teai is still running. Choose Quit on its page, or restart the computer, and try again."
LangString StillRunning ${LANG_JAPANESE} "teai がまだ動いています。teai の画面で「終了」を押すか、パソコンを再起動してから、やり直してください。"

; Windows keeps a program's file for as long as it runs.
!macro QuitAndRemoveTheProgram
  ${If} ${FileExists} "$INSTDIR\teai.exe"
    nsExec::Exec '"$INSTDIR\teai.exe" open --quit'
    Pop $0
  ${EndIf}
  ${For} $1 1 20
    Delete "$INSTDIR\teai.exe"
    ${IfNot} ${FileExists} "$INSTDIR\teai.exe"
      ${Break}
    ${EndIf}
    Sleep 500
  ${Next}
  ${If} ${FileExists} "$INSTDIR\teai.exe"
    MessageBox MB_OK|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDOK
    Abort
  ${EndIf}
!macroend

Section
  !insertmacro QuitAndRemoveTheProgram
  SetOutPath "$INSTDIR"
  File "${BUILD}\teai.exe"
  File "${BUILD}\teai-open.exe"
  File "teai.ico"
  File "..\..\LICENSE-MIT"
  File "..\..\LICENSE-APACHE"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; The browser inherits this folder, and would keep the program's own from being removed.
  SetOutPath "$PROFILE"
  CreateShortcut "$DESKTOP\teai.lnk" "$INSTDIR\teai-open.exe" "" "$INSTDIR\teai.ico"
  CreateShortcut "$SMPROGRAMS\teai.lnk" "$INSTDIR\teai-open.exe" "" "$INSTDIR\teai.ico"

  WriteRegStr HKCU "${REGISTRY}" DisplayName "teai"
  WriteRegStr HKCU "${REGISTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${REGISTRY}" DisplayIcon "$INSTDIR\teai.ico"
  WriteRegStr HKCU "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${REGISTRY}" NoModify 1
  WriteRegDWORD HKCU "${REGISTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro QuitAndRemoveTheProgram
  Delete "$DESKTOP\teai.lnk"
  Delete "$SMPROGRAMS\teai.lnk"
  Delete "$INSTDIR\teai-open.exe"
  Delete "$INSTDIR\teai.ico"
  Delete "$INSTDIR\LICENSE-MIT"
  Delete "$INSTDIR\LICENSE-APACHE"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${REGISTRY}"
SectionEnd
